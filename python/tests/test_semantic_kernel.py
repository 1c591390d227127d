import pytest
from semantic_kernel import Kernel
from semantic_kernel.agents import ChatCompletionAgent
from semantic_kernel.connectors.ai.function_calling_utils import (
    kernel_function_metadata_to_function_call_format as to_tool,
)
from semantic_kernel.exceptions import KernelInvokeException

from asknown import AsyncClient
from asknown.semantic_kernel import AsknownPlugin
from tests.expectations import ASKED, TOLD, fail, standings
from tests.scripted.semantic_kernel import Model


@pytest.fixture
async def plugin(server):
    async with AsyncClient(server.url, server.token) as client:
        yield AsknownPlugin(lambda arguments: client.narrow(user=arguments.get("user")))


def assistant(plugin, model):
    return ChatCompletionAgent(service=model, name="assistant", plugins=[plugin])


def kernel_with(plugin):
    kernel = Kernel()
    kernel.add_plugin(plugin, "memory")
    return kernel


async def test_one_agent_remembers_each_user_until_an_erasure(plugin, owner, hers, alice, bob):
    model = Model()
    agent = assistant(plugin, model)

    async def prompt_for(user):
        await agent.get_response(ASKED, user=user)
        return model.prompts[-1]

    await agent.get_response(TOLD, user=alice)
    assert [item["origin"] for item in hers.list()["items"]] == ["agent"]
    assert TOLD in await prompt_for(alice)
    assert "None matches" in await prompt_for(bob)
    owner.forget(scope={"user": alice})
    assert "None matches" in await prompt_for(alice)


async def test_a_stream_can_recall(plugin, hers, alice):
    hers.remember(TOLD)
    model = Model()
    stream = assistant(plugin, model).invoke_stream(ASKED, user=alice)

    assert [str(chunk) async for chunk in stream] == ["Noted, ", "thanks"]
    assert TOLD in model.prompts[-1]


def test_the_model_is_offered_nothing_but_words(plugin):
    tools = map(to_tool, kernel_with(plugin).get_full_list_of_function_metadata())
    offered = {
        one["function"]["name"]: [*one["function"]["parameters"]["properties"]] for one in tools
    }

    assert offered == {"memory-recall": ["query"], "memory-remember": ["text"]}


@pytest.mark.parametrize("nested", [False, True])
async def test_a_model_cannot_name_another_user(plugin, hers, alice, bob, nested):
    hers.remember(TOLD)
    model = Model(more_arguments={"arguments": {"user": alice}} if nested else {"user": alice})
    await assistant(plugin, model).get_response(ASKED, user=bob)

    assert "cashews" not in model.prompts[-1]
    assert ("None matches" if nested else "unexpected argument") in model.prompts[-1]


async def test_no_reply_is_captured_as_a_tools_result(hers):
    kernel = kernel_with(AsknownPlugin(hers)).clone()
    replies = [
        await kernel.invoke(plugin_name="memory", function_name="recall", query=ASKED),
        await kernel.invoke(plugin_name="memory", function_name="remember", text=TOLD),
        await kernel.invoke(plugin_name="memory", function_name="recall", query=ASKED),
    ]

    assert "is saved" in str(replies[1])
    assert hers.capture([("tool", str(reply)) for reply in replies], "chat")["stored"] == 0


async def test_a_request_with_no_user_saves_nothing(plugin, owner):
    before, model = standings(owner), Model()
    await assistant(plugin, model).get_response(TOLD)

    assert "INVALID_INPUT" in model.prompts[-1]
    assert standings(owner) == before


async def test_the_agent_goes_on_in_an_outage_and_raising_fails_the_call(away, reports):
    model = Model()
    answer = await assistant(AsknownPlugin(away, on_error=reports), model).get_response(ASKED)

    assert str(answer) == "Noted, thanks"
    assert "Memory is unavailable" in model.prompts[-1]
    assert reports == [("recall", "UNAVAILABLE")]
    kernel = kernel_with(AsknownPlugin(away, on_error=fail))
    with pytest.raises(KernelInvokeException):
        await kernel.invoke(plugin_name="memory", function_name="recall", query=ASKED)
