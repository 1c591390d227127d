"""Asknown as a context provider of Microsoft Agent Framework."""

from collections.abc import Iterator
from typing import Literal, Unpack

import agent_framework as framework
from agent_framework import (
    AgentSession,
    BaseAgent,
    ContextProvider,
    HistoryProvider,
    SessionContext,
    SupportsAgentRun,
)

from asknown._adapters.chat import Chat, Message, OnRecall, Recalling
from asknown._adapters.link import AdapterOptions, Link, MemorySource
from asknown.models import CaptureOptions

__all__ = ["AsknownContextProvider"]


class AsknownContextProvider(ContextProvider):
    """Adds what it recalls to a run's instructions, and captures the run in the session's thread.

    A function in place of a client is given the run's session. `recall` and `capture` are the
    options of those calls, or False for none.

    >>> AsknownContextProvider(lambda session: client.narrow(user=session.state["user"]))
    """

    def __init__(
        self,
        memory: MemorySource[AgentSession],
        *,
        recall: Recalling[AgentSession] | None = None,
        on_recall: OnRecall[AgentSession] | None = None,
        capture: CaptureOptions | Literal[False] | None = None,
        source_id: str = "asknown",
        **options: Unpack[AdapterOptions],
    ) -> None:
        super().__init__(source_id)
        self._chat: Chat[AgentSession] = Chat(Link(memory, **options), recall, capture, on_recall)

    async def before_run(
        self,
        *,
        agent: SupportsAgentRun,
        session: AgentSession,
        context: SessionContext,
        state: dict[str, object],
    ) -> None:
        bundle = await self._chat.recall(session, _conversation(agent, context))
        # Instructions, unlike messages, are kept in no history, where they would outlive erasure.
        if bundle and bundle["text"]:
            context.extend_instructions(self.source_id, bundle["text"])

    async def after_run(
        self,
        *,
        agent: SupportsAgentRun,
        session: AgentSession,
        context: SessionContext,
        state: dict[str, object],
    ) -> None:
        await self._chat.capture(session, _conversation(agent, context), session.session_id)


def _conversation(agent: SupportsAgentRun, context: SessionContext) -> list[Message]:
    """What other providers add, such as retrieved documents, is nobody's turn."""
    providers = agent.context_providers if isinstance(agent, BaseAgent) else []
    histories = {one.source_id for one in providers if isinstance(one, HistoryProvider)}
    messages = context.get_messages(sources=histories, include_input=True, include_response=True)
    return [plain for message in messages for plain in _plain(message)]


def _plain(message: framework.Message) -> Iterator[Message]:
    for content in message.contents:
        if content.type == "function_result" and content.result:
            yield Message("tool", str(content.result))
    if not message.text:
        return
    if message.role == "user":
        yield Message("user", message.text, message.author_name)
    elif message.role == "assistant":
        yield Message("assistant", message.text)
    elif message.role == "tool":
        yield Message("tool", message.text)
