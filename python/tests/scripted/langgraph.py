from itertools import repeat

from langchain_core.language_models import GenericFakeChatModel


class Model(GenericFakeChatModel):
    """Answers "Noted, thanks"."""

    prompts: list[str] = []  # noqa: RUF012 (Pydantic copies it)

    def __init__(self):
        super().__init__(messages=repeat("Noted, thanks"))

    def _generate(self, messages, *args, **kwargs):
        self.prompts.append("\n".join(message.text for message in messages))
        return super()._generate(messages, *args, **kwargs)
