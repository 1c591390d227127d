import json
from typing import ClassVar

from semantic_kernel.connectors.ai.chat_completion_client_base import ChatCompletionClientBase
from semantic_kernel.contents import (
    ChatMessageContent,
    FunctionCallContent,
    StreamingChatMessageContent,
    TextContent,
)


class Model(ChatCompletionClientBase):
    """Recalls for a question and remembers anything else. Then it answers "Noted, thanks"."""

    SUPPORTS_FUNCTION_CALLING: ClassVar[bool] = True

    ai_model_id: str = "scripted"
    prompts: list[str] = []  # noqa: RUF012 (Pydantic copies it)
    more_arguments: dict = {}  # noqa: RUF012

    def _call_for(self, history):
        self.prompts.append("\n".join(str(item) for one in history.messages for item in one.items))
        last = history.messages[-1]
        if last.role != "user":
            return None
        name, field = ("recall", "query") if last.content.endswith("?") else ("remember", "text")
        arguments = json.dumps({field: last.content, **self.more_arguments})
        return FunctionCallContent(id="call", name=f"AsknownPlugin-{name}", arguments=arguments)

    async def _inner_get_chat_message_contents(self, chat_history, settings):
        item = self._call_for(chat_history) or TextContent(text="Noted, thanks")
        return [ChatMessageContent(role="assistant", items=[item])]

    async def _inner_get_streaming_chat_message_contents(self, chat_history, settings, attempt=0):
        call = self._call_for(chat_history)
        for part in (
            [{"items": [call]}] if call else [{"content": "Noted, "}, {"content": "thanks"}]
        ):
            yield [StreamingChatMessageContent(role="assistant", choice_index=0, **part)]
