from autogen_core import FunctionCall
from autogen_core.models import ChatCompletionClient, CreateResult, RequestUsage

NO_USAGE = RequestUsage(prompt_tokens=0, completion_tokens=0)


class Model(ChatCompletionClient):
    """Calls each of `tools` in turn, and otherwise answers "Noted, thanks"."""

    def __init__(self, *tools):
        self.calls = [[FunctionCall(id=name, name=name, arguments="{}")] for name in tools]
        self.prompts = []
        self.types = []

    async def create(self, messages, **kwargs):
        self.prompts.append("\n".join(str(message.content) for message in messages))
        self.types = [message.type for message in messages]
        content = self.calls.pop(0) if self.calls else "Noted, thanks"
        return CreateResult(finish_reason="stop", content=content, usage=NO_USAGE, cached=False)

    async def create_stream(self, messages, **kwargs):
        yield "Noted, "
        yield "thanks"
        yield await self.create(messages)

    @property
    def model_info(self):
        return {"vision": False, "function_calling": True, "json_output": False, "family": "other"}

    capabilities = model_info

    async def close(self):
        pass

    def actual_usage(self):
        return NO_USAGE

    total_usage = actual_usage

    def count_tokens(self, messages, **kwargs):
        return 0

    remaining_tokens = count_tokens
