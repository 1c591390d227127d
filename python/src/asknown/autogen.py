"""Asknown as a memory of AutoGen."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias, TypeVar, Unpack, cast
from weakref import WeakKeyDictionary

from autogen_core import CancellationToken
from autogen_core.memory import (
    Memory,
    MemoryContent,
    MemoryMimeType,
    MemoryQueryResult,
    UpdateContextResult,
)
from autogen_core.model_context import ChatCompletionContext, ChatCompletionContextState
from autogen_core.models import (
    AssistantMessage,
    FunctionExecutionResultMessage,
    LLMMessage,
    SystemMessage,
    UserMessage,
)

from asknown._adapters.chat import Chat, Message, OnRecall, Recalling
from asknown._adapters.frame import is_frame
from asknown._adapters.limits import to_query
from asknown._adapters.link import AdapterOptions, Link, MemorySource, Work
from asknown._adapters.records import list_own
from asknown._adapters.removal import Removal, expect_removal, remove
from asknown._encoding import to_json
from asknown._operations import AsyncOperations
from asknown.errors import AsknownError, Step
from asknown.models import CaptureOptions, RecallForResult, RecallOptions, RecallResult

__all__ = ["AsknownMemory"]

T = TypeVar("T")
Conversations: TypeAlias = WeakKeyDictionary[ChatCompletionContext, list[Message]]

# On all that this adapter writes, so that `clear` leaves the rest of the scope alone.
MARK = {"framework": "autogen"}

# The source that AutoGen gives a task.
USER = "user"


class AsknownMemory(Memory):
    """Recalls into an agent's context before each run, and captures what that context holds.

    A function in place of a client is given the model context, or None in `add`, `query` and
    `clear`, which have none. `recall` and `capture` are the options of those calls, or False for
    none. `thread` names the conversation.

    >>> AssistantAgent("assistant", model, memory=[AsknownMemory(client.narrow(user="alice"))])
    """

    def __init__(
        self,
        memory: MemorySource[ChatCompletionContext | None],
        *,
        thread: str = "default",
        recall: Recalling[ChatCompletionContext | None] | None = None,
        on_recall: OnRecall[ChatCompletionContext | None] | None = None,
        capture: CaptureOptions | Literal[False] | None = None,
        on_delete: Removal = "retract",
        **options: Unpack[AdapterOptions],
    ) -> None:
        given = capture or {}
        # With no name for the user, the server would take a lone other agent for them.
        self._user = given.get("self_") or USER
        if capture is not False:
            metadata = {**(given.get("metadata") or {}), **MARK}
            capture = {**given, "self_": self._user, "metadata": metadata}
        self._link: Link[ChatCompletionContext | None] = Link(memory, **options)
        self._chat = Chat(self._link, recall, capture, on_recall)
        self._thread = thread
        given_recall = recall if isinstance(recall, dict) else {}
        shared = {name: one for name, one in given_recall.items() if name not in ("profile", "pin")}
        self._recall = cast(RecallOptions, shared)
        self._removal = expect_removal(on_delete)
        # What each context held when it was last captured, and when the memory was last cleared.
        self._captured: Conversations = WeakKeyDictionary()
        self._cleared: Conversations = WeakKeyDictionary()

    async def update_context(self, model_context: ChatCompletionContext) -> UpdateContextResult:
        await _drop_frames(model_context)
        bundle = await self._chat.recall(model_context, _said(await model_context.get_messages()))
        await self.capture(model_context)
        if bundle and bundle["text"]:
            await _add_frame(model_context, SystemMessage(content=bundle["text"]))
        lines = [
            MemoryContent(
                content=one["text"], mime_type=MemoryMimeType.TEXT, metadata={"id": one["id"]}
            )
            for one in (bundle.get("profile", []) if bundle else [])
        ]
        return UpdateContextResult(
            memories=MemoryQueryResult(results=lines + _results(bundle).results)
        )

    async def capture(self, model_context: ChatCompletionContext) -> None:
        """Saves the last answer now. AutoGen tells a memory of it only in the next run."""
        # What a context shows the model may have gaps, and a note in the place of each.
        state = ChatCompletionContextState.model_validate(await model_context.save_state())
        said = [one for one in _said(state.messages) if self._is_kept(one)]
        self._captured[model_context] = said
        # An agent's context outlives `clear`, and must not bring back what that has taken.
        cleared = self._cleared.get(model_context, [])
        if said[: len(cleared)] != cleared:
            cleared = self._cleared[model_context] = []
        await self._chat.capture(model_context, said[len(cleared) :], self._thread)

    async def query(
        self,
        query: str | MemoryContent,
        cancellation_token: CancellationToken | None = None,
        **kwargs: object,
    ) -> MemoryQueryResult:
        """Further keywords are options of `recall`."""
        text = to_query(query if isinstance(query, str) else _text_of(query))
        options = cast(RecallOptions, {**self._recall, **kwargs})
        bundle = await self._use("recall", lambda m: m.recall(text, **options), cancellation_token)
        return _results(bundle)

    async def add(
        self, content: MemoryContent, cancellation_token: CancellationToken | None = None
    ) -> None:
        """Saves text or JSON. Its origin is `agent`, since a model may have written it."""
        text, metadata = _text_of(content), {**(content.metadata or {}), **MARK}
        await self._use(
            "write",
            lambda memory: memory.remember(text, metadata=metadata, origin="agent"),
            cancellation_token,
        )

    async def clear(self) -> None:
        """Retracts or erases what this adapter has written in the client's very scope."""

        async def work(memory: AsyncOperations) -> None:
            items = await list_own(memory, metadata=MARK)
            # A quote goes with its turn.
            await remove(memory, [item for item in items if "form" not in item], self._removal)

        await self._link.use("write", None, work)
        self._cleared.update(self._captured)

    async def close(self) -> None:
        """The client is the host's to close."""

    def _is_kept(self, message: Message) -> bool:
        """A team hands on the results of an agent's tools as that agent's words."""
        is_others = message.name is not None and message.name.casefold() != self._user.casefold()
        return not is_others or self._chat.keeps_results

    async def _use(self, step: Step, work: Work[T], token: CancellationToken | None) -> T | None:
        task = asyncio.ensure_future(self._link.use(step, None, work))
        if token:
            token.link_future(task)
        return await task


async def _drop_frames(context: ChatCompletionContext) -> None:
    """A context keeps what is added to it, so an old bundle would outlive an erasure."""
    state = await context.save_state()
    kept = [
        message
        for message in state["messages"]
        if not (message["type"] == "SystemMessage" and is_frame(message["content"]))
    ]
    if len(kept) < len(state["messages"]):
        await context.load_state({**state, "messages": kept})


async def _add_frame(context: ChatCompletionContext, frame: SystemMessage) -> None:
    """First, as some models take system messages nowhere else; last if the context cuts that."""
    state = await context.save_state()
    await context.load_state({**state, "messages": [frame.model_dump(), *state["messages"]]})
    if frame not in await context.get_messages():
        await context.load_state(state)
        await context.add_message(frame)


def _said(messages: Sequence[LLMMessage]) -> list[Message]:
    return [plain for message in messages for plain in _plain(message)]


def _plain(message: LLMMessage) -> Iterator[Message]:
    if isinstance(message, UserMessage):
        parts = [message.content] if isinstance(message.content, str) else message.content
        text = "\n\n".join(part for part in parts if isinstance(part, str))
        # In a team, the other agents' words arrive as a user's, under their names.
        yield Message("user", text, None if message.source == USER else message.source)
    elif isinstance(message, AssistantMessage) and isinstance(message.content, str):
        yield Message("assistant", message.content)
    elif isinstance(message, FunctionExecutionResultMessage):
        yield from (Message("tool", result.content) for result in message.content)


def _text_of(content: MemoryContent) -> str:
    if isinstance(content.content, str):
        return content.content
    if isinstance(content.content, dict):
        return to_json(content.content)
    raise AsknownError("INVALID_INPUT", "content: must be text or JSON, not an image or bytes.")


def _results(bundle: RecallResult | RecallForResult | None) -> MemoryQueryResult:
    return MemoryQueryResult(
        results=[
            MemoryContent(
                content=item["text"],
                mime_type=MemoryMimeType.TEXT,
                metadata={
                    **item["metadata"],
                    "id": item["id"],
                    "score": item["score"],
                    "origin": item["origin"],
                    "standing": item["standing"],
                },
            )
            for item in (bundle["items"] if bundle else [])
        ]
    )
