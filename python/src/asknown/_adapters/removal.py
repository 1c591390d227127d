"""What a framework's "delete" and "clear" do."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from asknown._adapters.limits import BATCH
from asknown._operations import AsyncOperations
from asknown.errors import AsknownError
from asknown.models import Item

Removal: TypeAlias = Literal["retract", "erase"]
"""`retract` keeps the history. `erase` destroys it, and needs an owner's credential."""


def expect_removal(on_delete: Removal) -> Removal:
    if on_delete not in ("retract", "erase"):
        raise AsknownError("INVALID_INPUT", "on_delete: must be retract or erase.")
    return on_delete


async def remove(memory: AsyncOperations, items: Sequence[Item], how: Removal) -> None:
    """What is erased in this way may be written again: a framework's "delete" forbids nothing."""
    if how == "erase":
        ids = [item["id"] for item in items]
        for start in range(0, len(ids), BATCH):
            await memory.forget(ids=ids[start : start + BATCH], block=False)
    else:
        for item in items:
            if item["standing"] != "retracted":
                await memory.retract(item["id"])
