"""Recalling before a call of a model, and capturing after it, for every adapter that does so."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal

from asknown._adapters.frame import without_frames
from asknown._adapters.limits import TEXT_BYTES, to_query
from asknown._adapters.link import Context, Link
from asknown._operations import AsyncOperations
from asknown.errors import AsknownError
from asknown.models import CaptureOptions, RecallOptions, RecallResult

# So much of a conversation's end is sent each time. `capture` knows what it has of that.
RECENT_MESSAGES = 100
RECENT_BYTES = 8 * TEXT_BYTES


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
        recall: RecallOptions | Literal[False] | None,
        capture: CaptureOptions | Literal[False] | None,
    ) -> None:
        if capture and "append" in capture:
            reason = "an adapter sends what it has sent before, which would be stored twice"
            raise AsknownError("INVALID_INPUT", f"capture.append: cannot be set, since {reason}.")
        self._link = link
        self._recall: RecallOptions | Literal[False] = {} if recall is None else recall
        self._capture: CaptureOptions | Literal[False] = {} if capture is None else capture

    async def recall(self, context: Context, messages: Sequence[Message]) -> RecallResult | None:
        """What bears on the user's last message, and is not among the messages."""
        if (given := self._recall) is False:
            return None

        async def work(memory: AsyncOperations) -> RecallResult | None:
            asked = (one.said for one in reversed(messages) if one.role == "user")
            if (query := next(filter(None, asked), None)) is None:
                return None
            in_prompt = [said for one in _recent(messages) if (said := one.said)]
            options: RecallOptions = {**given, "in_prompt": in_prompt}
            return await memory.recall(to_query(query), **options)

        return await self._link.attempt("recall", context, work)

    async def capture(self, context: Context, messages: Sequence[Message], thread: str) -> None:
        """Saves the turns that are new, from the end of a conversation."""
        if (options := self._capture) is False:
            return

        async def work(memory: AsyncOperations) -> None:
            recent = messages[-RECENT_MESSAGES:]
            plain = [_plain(one) for one in _recent(recent)]
            await memory.capture(plain, thread, **options)
            if any(one.size > TEXT_BYTES for one in recent):
                loss = f"A message of over {TEXT_BYTES:,} bytes was left out. The rest is saved."
                raise AsknownError("TOO_LARGE", loss)

        await self._link.attempt("capture", context, work)


def _plain(message: Message) -> dict[str, str]:
    named = {"name": message.name} if message.name else {}
    return {"role": message.role, "content": message.text, **named}


def _recent(messages: Sequence[Message]) -> list[Message]:
    recent = [one for one in messages if one.size <= TEXT_BYTES][-RECENT_MESSAGES:]
    size = sum(one.size for one in recent)
    while size > RECENT_BYTES:
        size -= recent.pop(0).size
    return recent
