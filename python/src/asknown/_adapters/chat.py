"""Recalling before a call of a model, and capturing after it, for every adapter that does so."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeAlias

from asknown._adapters.frame import CLOSING, without_frames
from asknown._adapters.limits import PROMPT_END, TEXT_BYTES, to_query
from asknown._adapters.link import Context, Link
from asknown._operations import AsyncOperations
from asknown.errors import AsknownError
from asknown.models import CaptureOptions, RecallForOptions, RecallForResult

# So much of a conversation's end is sent each time. `capture` knows what it has of that.
RECENT_MESSAGES = 100
RECENT_BYTES = 8 * TEXT_BYTES

Recalling: TypeAlias = RecallForOptions | Callable[[Context], RecallForOptions] | Literal[False]
"""The options of each `recall_for`, a function that makes them for a request, or False for none."""

OnRecall: TypeAlias = Callable[[RecallForResult, Context], object]
"""Given each bundle before the model is, so that the host can keep its id with the answer."""


@dataclass(frozen=True)
class Message:
    """Words, or the result of one tool. Images, thinking and calls of tools have none."""

    role: Literal["user", "assistant", "tool"]
    text: str
    name: str | None = None

    @property
    def size(self) -> int:
        return len(self.text.encode(errors="replace"))

    @property
    def said(self) -> str:
        """Its text as a turn has it."""
        return without_frames(self.text).strip()


class Chat(Generic[Context]):
    def __init__(
        self,
        link: Link[Context],
        recall: Recalling[Context] | None,
        capture: CaptureOptions | Literal[False] | None,
        on_recall: OnRecall[Context] | None = None,
    ) -> None:
        if capture and "append" in capture:
            reason = "an adapter sends what it has sent before, which would be stored twice"
            raise AsknownError("INVALID_INPUT", f"capture.append: cannot be set, since {reason}.")
        self._link = link
        self._on_recall = on_recall
        self._recall: Recalling[Context] = {} if recall is None else recall
        self._capture: CaptureOptions | Literal[False] = {} if capture is None else capture

    @property
    def keeps_results(self) -> bool:
        """Whether the host has asked for the results of tools to be captured."""
        return (self._capture or {}).get("tools") not in (None, "skip")

    async def recall(self, context: Context, messages: Sequence[Message]) -> RecallForResult | None:
        """What the model should know for its next answer."""
        if (given := self._recall) is False:
            return None
        options = given(context) if callable(given) else given

        async def work(memory: AsyncOperations) -> RecallForResult:
            # No run of tools must push out the user's words.
            spoken = [_cut(one) for one in messages if one.role != "tool" or self.keeps_results]
            return await memory.recall_for([_plain(one) for one in _recent(spoken)], **options)

        bundle = await self._link.attempt("recall", context, work)
        if bundle and self._on_recall:
            self._on_recall(bundle, context)
        return bundle

    async def capture(self, context: Context, messages: Sequence[Message], thread: str) -> None:
        """Saves the turns that are new, from the end of a conversation."""
        if (options := self._capture) is False:
            return

        async def work(memory: AsyncOperations) -> None:
            if not self.keeps_results and (results := _latest_results(messages)):
                await memory.notice(results)
            # Results that are not kept must not push the user's words out of the recent ones.
            kept = [one for one in messages if one.role != "tool" or self.keeps_results]
            recent = _recent(kept)
            result = await memory.capture([_plain(one) for one in recent], thread, **options)
            if refused := result["refused"]:
                unsent = len(kept) - len(recent)
                causes = "; ".join(
                    f"messages[{unsent + one['position']}]: {one['message']}" for one in refused
                )
                raise AsknownError(refused[0]["code"], f"All is saved but {causes}")

        await self._link.attempt("capture", context, work)


def _latest_results(messages: Sequence[Message]) -> list[str]:
    """Those since the user last spoke, which the reply may repeat. A bundle is no outside text."""
    since = list(itertools.takewhile(lambda one: one.role != "user", reversed(messages)))
    results = [one.text for one in since if one.role == "tool" and CLOSING not in one.text]
    return results[:RECENT_MESSAGES]


def _cut(message: Message) -> Message:
    """Of one that is too long to store, enough to recall by."""
    if message.size <= TEXT_BYTES:
        return message
    return replace(message, text=to_query(message.said, PROMPT_END))


def _plain(message: Message) -> dict[str, str]:
    named = {"name": message.name} if message.name else {}
    return {"role": message.role, "content": message.text, **named}


def _recent(messages: Sequence[Message]) -> list[Message]:
    """One that is too large takes no room, since it is not stored."""
    recent = list(messages[-RECENT_MESSAGES:])
    sizes = [one.size if one.size <= TEXT_BYTES else 0 for one in recent]
    while sum(sizes) > RECENT_BYTES:
        del recent[0], sizes[0]
    return recent
