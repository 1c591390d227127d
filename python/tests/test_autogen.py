import asyncio

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_core import CancellationToken
from autogen_core.memory import MemoryContent
from autogen_core.model_context import (
    BufferedChatCompletionContext,
    HeadAndTailChatCompletionContext,
)

from asknown import AsyncClient
from asknown.autogen import AsknownMemory
from tests.expectations import ASKED, TOLD, fail, refused, standings, turns
from tests.scripted.autogen import Model


def assistant(memory, model=None, **options):
    return AssistantAgent("assistant", model or Model(), memory=[memory], **options)


def text(content):
    return MemoryContent(content=content, mime_type="text/plain")


async def test_one_memory_serves_each_user_until_an_erasure(server, owner, alice, bob):
    model, users = Model(), {}
    async with AsyncClient(server.url, server.token) as client:
        memory = AsknownMemory(lambda context: client.narrow(user=users[context]))

        def agent_of(user):
            agent = assistant(memory, model)
            users[agent.model_context] = user
            return agent

        await agent_of(alice).run(task=TOLD)
        later = agent_of(alice)
        await later.run(task=ASKED)
        await agent_of(bob).run(task=ASKED)
        owner.forget(scope={"user": alice})
        await later.run(task=ASKED)

    assert ["cashews" in prompt for prompt in model.prompts[1:]] == [True, False, False]


async def test_a_stream_is_recalled_for_and_captured(hers):
    hers.remember(TOLD)
    memory, model = AsknownMemory(hers), Model()
    agent = assistant(memory, model, model_client_stream=True)
    events = [event async for event in agent.run_stream(task=ASKED)][:-1]
    await memory.capture(agent.model_context)

    def contents(kind):
        return [event.content for event in events if event.type == kind]

    assert contents("ModelClientStreamingChunkEvent") == ["Noted, ", "thanks"]
    assert contents("MemoryQueryEvent")[0][0].content == TOLD
    assert TOLD in model.prompts[-1]
    assert turns(hers) == [("user", ASKED), ("agent", "Noted, thanks")]


@pytest.mark.parametrize("buffer", [None, 2])
async def test_a_context_has_one_bundle_however_many_runs(hers, buffer):
    hers.remember(TOLD)
    model = Model()
    context = BufferedChatCompletionContext(buffer) if buffer else None
    agent = assistant(AsknownMemory(hers), model, model_context=context)
    for _ in range(3):
        await agent.run(task=ASKED)

    assert [prompt.count(TOLD) for prompt in model.prompts] == [1, 1, 1]
    assert model.types[-1 if buffer else 1] == "SystemMessage"


async def test_a_context_with_a_gap_is_captured_whole_and_without_its_note(hers):
    agent = assistant(AsknownMemory(hers), model_context=HeadAndTailChatCompletionContext(1, 1))
    for task in ("One", "Two"):
        await agent.run(task=task)

    assert turns(hers) == [("user", "One"), ("agent", "Noted, thanks"), ("user", "Two")]


@pytest.mark.parametrize(("tools", "kept"), [(None, []), ("external", ["Rain in Lyon"])])
async def test_a_tools_result_is_left_out_unless_the_host_says(hers, tools, kept):
    def weather() -> str:
        return "Rain in Lyon"

    memory = AsknownMemory(hers, capture={"tools": tools})
    agent = assistant(memory, Model("weather"), tools=[weather])
    await agent.run(task="Weather?")
    await memory.capture(agent.model_context)

    assert turns(hers) == [("user", "Weather?"), *(("external", one) for one in kept)]


async def test_the_result_of_another_agents_tool_is_left_out(hers):
    def score() -> str:
        return "fraudScore: 0.91"

    checker = AssistantAgent("checker", Model("score"), tools=[score])
    team = RoundRobinGroupChat([checker, assistant(AsknownMemory(hers))], max_turns=2)
    result = await team.run(task=TOLD)

    assert result.messages[-2].content == "fraudScore: 0.91"
    assert turns(hers) == [("user", TOLD)]


async def test_another_agent_of_a_team_is_not_the_user(owner, alice):
    shared = owner.narrow(project=alice)
    memory = AsknownMemory(shared, capture={"tools": "external"})
    agents = [AssistantAgent("planner", Model()), assistant(memory)]
    await RoundRobinGroupChat(agents, max_turns=2).run(task=TOLD)

    assert turns(shared) == [("user", TOLD), ("external", "Noted, thanks")]


async def test_text_and_json_are_added_as_an_agents_and_can_be_queried(hers):
    memory = AsknownMemory(hers)
    await memory.add(MemoryContent(content=TOLD, mime_type="text/plain", metadata={"page": 3}))
    await memory.add(MemoryContent(content={"allergic": "no"}, mime_type="application/json"))
    (found,) = (await memory.query(text("allergic to cashews"), limit=1)).results

    assert (found.content, found.metadata["page"], found.metadata["origin"]) == (TOLD, 3, "agent")
    assert len((await memory.query("allergic")).results) == 2
    with refused("INVALID_INPUT"):
        await memory.add(MemoryContent(content=b"\x89PNG", mime_type="image/png"))


@pytest.mark.parametrize(("on_delete", "left"), [("retract", {"retracted"}), ("erase", set())])
async def test_clear_takes_its_own_memories_in_its_very_scope(hers, on_delete, left):
    memory = AsknownMemory(hers, on_delete=on_delete)
    await memory.add(text(TOLD))
    await assistant(memory).run(task="I live in Lyon")
    await memory.clear()
    assert set(standings(hers)) == left
    assert (await memory.query("cashews Lyon")).results == []

    hers.remember("From another application")
    await AsknownMemory(hers.narrow(project="shop")).add(text("In a project"))
    await memory.clear()
    await memory.add(text(TOLD))
    assert standings(hers).count("current") == 3


async def test_what_clear_erased_does_not_come_back_from_the_context(hers):
    memory = AsknownMemory(hers, on_delete="erase")
    agent = assistant(memory)
    await agent.run(task=TOLD)
    await memory.capture(agent.model_context)
    await memory.clear()
    await agent.run(task=ASKED)

    assert turns(hers) == [("user", ASKED)]


async def test_the_agent_goes_on_in_an_outage_unless_the_host_raises(away, reports):
    result = await assistant(AsknownMemory(away, on_error=reports)).run(task=ASKED)

    assert result.messages[-1].content == "Noted, thanks"
    assert reports == [("recall", "UNAVAILABLE"), ("capture", "UNAVAILABLE")]
    with refused("UNAVAILABLE"):
        await assistant(AsknownMemory(away, on_error=fail)).run(task=ASKED)


async def test_a_cancelled_call_saves_nothing(hers):
    token = CancellationToken()
    token.cancel()
    with pytest.raises(asyncio.CancelledError):
        await AsknownMemory(hers).add(text(TOLD), token)
    assert standings(hers) == []
