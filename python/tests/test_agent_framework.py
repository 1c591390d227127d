import pytest
from agent_framework import Agent, ContextProvider, Message

from asknown import AsyncClient
from asknown.agent_framework import AsknownContextProvider
from tests.expectations import ASKED, TOLD, fail, refused, turns
from tests.scripted.agent_framework import Model


@pytest.fixture
async def provider(server):
    async with AsyncClient(server.url, server.token) as client:
        yield AsknownContextProvider(lambda session: client.narrow(user=session.state.get("user")))


def session_of(agent, user):
    session = agent.create_session()
    session.state["user"] = user
    return session


async def prompt_for(agent, text, session):
    await agent.run(text, session=session)
    return agent.client.prompts[-1]


async def test_one_agent_remembers_each_user_until_an_erasure(provider, owner, alice, bob):
    agent = Agent(Model(), context_providers=[provider])
    await agent.run(TOLD, session=session_of(agent, alice))
    later = session_of(agent, alice)

    assert TOLD in await prompt_for(agent, ASKED, later)
    assert "cashews" not in await prompt_for(agent, ASKED, session_of(agent, bob))
    owner.forget(scope={"user": alice})
    assert "cashews" not in await prompt_for(agent, ASKED, later)


async def test_a_stream_is_recalled_for_and_captured(provider, hers, alice):
    hers.remember(TOLD)
    agent = Agent(Model(), context_providers=[provider])
    stream = agent.run(ASKED, session=session_of(agent, alice), stream=True)

    assert [update.text async for update in stream if update.text] == ["Noted, ", "thanks"]
    assert TOLD in agent.client.prompts[-1]
    assert turns(hers) == [("user", ASKED), ("agent", "Noted, thanks")]


async def test_a_session_is_one_thread_whose_turns_are_saved_once(provider, hers, alice):
    agent = Agent(Model(), context_providers=[provider])
    session = session_of(agent, alice)
    await agent.run(TOLD, session=session)

    assert " turn, " not in await prompt_for(agent, ASKED, session)
    assert [text for _, text in turns(hers)] == [TOLD, "Noted, thanks", ASKED, "Noted, thanks"]
    assert {item["thread"] for item in hers.list()["items"]} == {session.session_id}


@pytest.mark.parametrize(("capture", "origin"), [(None, None), ({"tools": "tool"}, "tool")])
async def test_a_tools_result_is_left_out_unless_the_host_says(hers, capture, origin):
    def weather():
        return "Rain in Lyon"

    provider = AsknownContextProvider(hers, capture=capture)
    await Agent(Model("weather"), tools=[weather], context_providers=[provider]).run("Weather?")

    assert turns(hers) == [
        ("user", "Weather?"),
        *([(origin, "Rain in Lyon")] if origin else []),
        ("agent", "Noted, thanks"),
    ]


async def test_what_another_provider_adds_is_not_the_users_word(hers):
    class Documents(ContextProvider):
        async def before_run(self, *, context, **kwargs):
            context.extend_messages(self, [Message("user", ["From a web page"])])

    providers = [Documents("documents"), AsknownContextProvider(hers)]
    await Agent(Model(), context_providers=providers).run(TOLD)

    assert turns(hers) == [("user", TOLD), ("agent", "Noted, thanks")]


async def test_the_agent_goes_on_in_an_outage_unless_the_host_raises(away, reports):
    def agent(on_error):
        return Agent(Model(), context_providers=[AsknownContextProvider(away, on_error=on_error)])

    assert (await agent(reports).run(ASKED)).text == "Noted, thanks"
    assert reports == [("recall", "UNAVAILABLE"), ("capture", "UNAVAILABLE")]
    with refused("UNAVAILABLE"):
        await agent(fail).run(ASKED)


async def test_a_session_with_no_user_fails(provider):
    with refused("INVALID_INPUT"):
        await Agent(Model(), context_providers=[provider]).run(ASKED)
