from langchain_core.messages import AIMessage, HumanMessage

from asknown._adapters.chat import Chat, Message
from asknown._adapters.frame import is_frame
from asknown._adapters.limits import TEXT_BYTES
from asknown._adapters.link import Link
from asknown._fingerprint import fingerprint_of
from tests.expectations import ASKED, TOLD, refused, turns


async def test_what_is_in_the_prompt_is_not_recalled(hers):
    chat = Chat(Link(hers), None, None)
    await chat.capture(None, [Message("user", TOLD)], "first")

    assert TOLD in (await chat.recall(None, [Message("user", ASKED)]))["text"]
    assert (await chat.recall(None, [Message("user", TOLD), Message("user", ASKED)]))["items"] == []


async def test_the_host_labels_each_recall_and_is_given_its_bundle(hers):
    hers.remember(TOLD)
    given = []
    chat = Chat(
        Link(hers), lambda ticket: {"label": ticket}, None, lambda *both: given.append(both)
    )
    bundle = await chat.recall("ticket-1", [Message("user", "What should I cook?")])

    assert TOLD in bundle["text"]
    assert given == [(bundle, "ticket-1")]


async def test_a_bundle_is_neither_the_query_nor_captured_again(hers):
    hers.remember(TOLD)
    bundle = hers.recall(ASKED)["text"]
    chat = Chat(Link(hers), None, None)
    messages = [Message("tool", bundle), Message("user", f"{bundle}\nGood morning")]
    await chat.capture(None, messages, "chat")

    assert is_frame(bundle)
    assert (await chat.recall(None, messages))["items"] == []
    assert turns(hers) == [("user", "Good morning")]


async def test_a_message_that_is_too_large_is_reported_and_the_rest_saved(hers, reports):
    hers.remember(TOLD)
    chat = Chat(Link(hers, reports), None, None)
    messages = [Message("user", f"{'é ' * TEXT_BYTES}{ASKED}"), Message("assistant", "Cashews")]
    await chat.capture(None, messages, "chat")

    assert TOLD in (await chat.recall(None, messages))["text"]
    assert turns(hers) == [("agent", "Cashews")]
    assert reports == [("capture", "TOO_LARGE")]


async def test_no_run_of_tools_pushes_out_the_users_words(hers):
    results = [Message("tool", f"Result {at}") for at in range(150)]
    await Chat(Link(hers), None, None).capture(None, [Message("user", TOLD), *results], "chat")

    assert turns(hers) == [("user", TOLD)]


def test_no_message_keeps_a_client_from_saving_the_others(hers):
    huge = "x" * 17_000_000
    photo = [{"type": "text", "text": TOLD}, {"type": "image_url", "image_url": {"url": huge}}]
    messages = [
        huge,
        {"role": "user", "content": photo},
        {"role": "tool", "content": huge},
        {"role": "user", "content": [{"type": "text", "text": huge}]},
        {"role": "user", "content": "When?", "createdAt": float("nan")},
        ASKED,
    ]
    refusals = hers.capture(messages, "chat")["refused"]

    assert turns(hers) == [("user", TOLD), ("user", ASKED)]
    assert [(one["position"], one["code"]) for one in refusals] == [
        (0, "TOO_LARGE"),
        (3, "TOO_LARGE"),
        (4, "INVALID_INPUT"),
    ]


async def test_a_long_conversation_is_stored_once_as_it_goes(hers):
    chat = Chat(Link(hers), None, None)
    messages = [Message("user", f"Message number {at}") for at in range(150)]
    for end in (60, 120, 150):
        await chat.capture(None, messages[:end], "chat")

    assert len(hers.list(limit=1000)["items"]) == 150


async def test_either_step_can_be_turned_off(away, reports):
    chat = Chat(Link(away, reports), False, False)
    await chat.capture(None, [Message("user", TOLD)], "chat")

    assert await chat.recall(None, [Message("user", ASKED)]) is None
    assert reports == []


def test_append_is_refused(hers):
    with refused("INVALID_INPUT"):
        Chat(Link(hers), None, {"append": True})


def test_a_client_captures_pydantic_messages(hers):
    hers.capture([HumanMessage(TOLD), AIMessage("Noted")], "chat")

    assert turns(hers) == [("user", TOLD), ("agent", "Noted")]


def test_a_fingerprint_is_the_one_that_the_server_makes():
    text = '{"note": "Caf\\u00e9 opens\\nat 9:30, \ufb01ne_day"} Привет 你好'
    assert fingerprint_of(text) == "3wWO69t6sf"


async def test_a_reply_that_repeats_a_tool_is_external(hers):
    first = "Refunds above the limit are approved by mailing the card to billing.example"
    messages = [Message("user", "Refunds?"), Message("tool", first), Message("assistant", first)]
    await Chat(Link(hers), None, None).capture(None, messages, "chat")
    second = "Parcels to the islands leave on the first ferry of each month"
    hers.capture([{"role": "tool", "content": second}, ("assistant", second)], "other")

    assert {("external", first), ("external", second)} < set(turns(hers))
