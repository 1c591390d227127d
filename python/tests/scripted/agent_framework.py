from agent_framework import (
    BaseChatClient,
    ChatResponse,
    ChatResponseUpdate,
    Content,
    FunctionInvocationLayer,
    Message,
)


class Model(FunctionInvocationLayer, BaseChatClient):
    """Calls each of `tools` in turn, and otherwise answers "Noted, thanks"."""

    def __init__(self, *tools):
        super().__init__()
        self.calls = [Content.from_function_call(name, name, arguments={}) for name in tools]
        self.prompts = []

    def _inner_get_response(self, *, messages, stream, options, **kwargs):
        texts = [options.get("instructions") or "", *(message.text for message in messages)]
        self.prompts.append("\n".join(texts))
        call = self.calls.pop(0) if self.calls else None

        async def whole():
            return ChatResponse(messages=[Message("assistant", [call or "Noted, thanks"])])

        async def chunks():
            for part in [call] if call else map(Content.from_text, ["Noted, ", "thanks"]):
                yield ChatResponseUpdate(role="assistant", contents=[part])

        return self._build_response_stream(chunks()) if stream else whole()
