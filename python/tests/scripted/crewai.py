import re

from crewai.events import LLMStreamChunkEvent, crewai_event_bus
from crewai.llms.base_llm import BaseLLM
from crewai.memory.analyze import ConsolidationPlan, ExtractedMemories, MemoryAnalysis


class Model(BaseLLM):
    """As an agent it answers "Noted, thanks". For memory, it keeps a task that is no question."""

    prompts: list[str] = []  # noqa: RUF012 (Pydantic copies it)

    def __init__(self, **fields):
        super().__init__(**{"model": "scripted", **fields})

    def supports_function_calling(self):
        return True

    def call(self, messages, *args, response_model=None, from_task=None, from_agent=None, **kwargs):
        prompt = "\n".join(str(message["content"]) for message in messages)
        if response_model is ExtractedMemories:
            return ExtractedMemories(memories=re.findall(r"Task: (.*[^?\n])\n", prompt))
        if response_model is MemoryAnalysis:
            return MemoryAnalysis(suggested_scope="/health", categories=["diet"], importance=0.8)
        if response_model is ConsolidationPlan:
            return ConsolidationPlan(actions=[], insert_new=True)
        self.prompts.append(prompt)
        for chunk in ["Noted, ", "thanks"] if self.stream else []:
            event = LLMStreamChunkEvent(
                chunk=chunk, call_id="call", from_task=from_task, from_agent=from_agent
            )
            crewai_event_bus.emit(self, event)
        return "Noted, thanks"
