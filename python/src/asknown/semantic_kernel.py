"""Asknown as a plugin of Semantic Kernel."""

from typing import Annotated, Unpack

from semantic_kernel.functions import KernelArguments, kernel_function

from asknown._adapters.frame import frame
from asknown._adapters.limits import to_query
from asknown._adapters.link import AdapterOptions, Link, MemorySource, Work
from asknown._adapters.records import WAITS
from asknown._operations import AsyncOperations
from asknown.errors import Step
from asknown.models import RecallOptions

__all__ = ["AsknownPlugin"]

# The kernel fills in a parameter named `arguments`. This keeps it out of the model's sight.
Arguments = Annotated[KernelArguments, {"include_in_function_choices": False}]

# The kernel merges these from a model's call into the host's arguments.
MODELS_OWN = ("query", "text", "arguments")


class AsknownPlugin:
    """The functions `recall` and `remember`, to which a model can give nothing but words.

    A function in place of a client is given the host's kernel arguments. `recall` has the options
    of that call. Each reply is framed, so that none is captured as a tool's result.

    >>> kernel.add_plugin(AsknownPlugin(lambda args: client.narrow(user=args["user"])), "memory")
    """

    def __init__(
        self,
        memory: MemorySource[KernelArguments],
        *,
        recall: RecallOptions | None = None,
        **options: Unpack[AdapterOptions],
    ) -> None:
        self._link: Link[KernelArguments] = Link(memory, **options)
        self._recall: RecallOptions = recall or {}

    def __deepcopy__(self, memo: object) -> "AsknownPlugin":
        """A kernel is cloned with its plugins, and the clones should share the connections."""
        return self

    @kernel_function(
        description="Search what you remember of this user from earlier conversations. "
        "Use the names and terms that a memory would contain."
    )
    async def recall(
        self, query: Annotated[str, "A question or keywords."], arguments: Arguments
    ) -> str:
        async def work(memory: AsyncOperations) -> str:
            bundle = await memory.recall(to_query(query), **self._recall)
            return bundle["text"] or frame("None matches.")

        return await self._reply("recall", arguments, work)

    @kernel_function(description="Save one statement that will matter in a later conversation.")
    async def remember(
        self, text: Annotated[str, "Clear to a reader with no other context."], arguments: Arguments
    ) -> str:
        async def work(memory: AsyncOperations) -> str:
            # Also through an owner's client, these are the model's words and not the user's.
            saved = await memory.remember(text, origin="agent")
            outcome = "waits for review" if saved["standing"] in WAITS else "is saved"
            return frame(f"[{saved['id']}] {outcome}.")

        return await self._reply("write", arguments, work)

    async def _reply(self, step: Step, arguments: KernelArguments, work: Work[str]) -> str:
        hosts = KernelArguments()
        hosts.update({name: one for name, one in arguments.items() if name not in MODELS_OWN})
        reply = await self._link.use(step, hosts, work)
        return reply or frame("Memory is unavailable. Go on without it.")
