"""Texts at paths, for frameworks that expect to overwrite and delete.

Each version is a memory that replaces the last, with the path in its `ref`. Each scope has records
of its own. The TypeScript package stores them in the same way.
"""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, Unpack

from asknown._adapters.limits import PAGE_ITEMS, RECALL_ITEMS, RECALL_TOKENS, to_query
from asknown._adapters.removal import Removal, remove
from asknown._encoding import SURROGATE
from asknown._operations import AsyncOperations
from asknown.errors import AsknownError
from asknown.models import Item, ListOptions, MemoryInput, Metadata, Standing

Path: TypeAlias = Sequence[str]

STANDS: tuple[Standing, ...] = ("contested", "stale", "current")
WAITS: tuple[Standing, ...] = ("quarantined", "pending")


@dataclass(frozen=True)
class NewRecord:
    path: Path
    text: str
    """It must hold the path: two records with one text would be duplicates."""
    metadata: Metadata = field(default_factory=dict)


class Records:
    def __init__(self, memory: AsyncOperations, collection: str) -> None:
        self._memory = memory
        self._collection = collection

    async def get(self, path: Path) -> Item | None:
        return next(iter(await self._standing_at(path)), None)

    async def under(self, path: Path, **filters: Unpack[ListOptions]) -> list[Item]:
        """The record at a path and those below it, newest first."""
        options: ListOptions = {**filters, "ref": self._prefix_of(path), "standings": STANDS}
        newest: dict[str, Item] = {}
        for item in await list_own(self._memory, **options):
            newest.setdefault(item["ref"], item)
        return list(newest.values())

    async def deleted_under(self, path: Path) -> list[Item]:
        """The last versions of those that were deleted by retraction."""
        return await list_own(self._memory, ref=self._prefix_of(path), standings=["retracted"])

    async def scores(
        self, path: Path, query: str, metadata: Metadata | None = None
    ) -> dict[str, float]:
        """The ids of those that bear on a query, best first. Some may be of a wider scope."""
        bundle = await self._memory.recall(
            to_query(query),
            ref=self._prefix_of(path),
            metadata=metadata,
            limit=RECALL_ITEMS,
            tokens=RECALL_TOKENS,
        )
        return {item["id"]: item["score"] for item in bundle["items"]}

    async def put(self, records: Sequence[NewRecord]) -> None:
        """Saves them in one commit. If two writers race, the later wins; the next write tidies."""
        earlier = [await self._standing_at(record.path) for record in records]
        inputs = [self._version(*pair) for pair in zip(records, earlier, strict=True)]
        for result in await self._memory.remember_all(inputs):
            if result["standing"] in WAITS:
                cause = f"Memory {result['id']} is {result['standing']}."
                raise AsknownError("FORBIDDEN", f"{cause} It takes effect if an owner accepts it.")
        overtaken = [item for versions in earlier for item in versions[1:]]
        await remove(self._memory, overtaken, "retract")

    async def delete(self, paths: Sequence[Path], how: Removal) -> None:
        """Erasing takes every version."""
        refs = {self._ref_of(path) for path in paths}
        if not refs:
            return
        # For many, one list of the collection takes the place of a request for each.
        ref = next(iter(refs)) if len(refs) == 1 else self._collection
        standings = None if how == "erase" else STANDS
        versions = await list_own(self._memory, ref=ref, standings=standings)
        await remove(self._memory, [item for item in versions if item["ref"] in refs], how)

    def _version(self, record: NewRecord, earlier: Sequence[Item]) -> MemoryInput:
        created = created_of(earlier[0]) if earlier else time.time_ns() / 1e6
        version: MemoryInput = {
            "text": record.text,
            "ref": self._ref_of(record.path),
            "metadata": {**record.metadata, "created": created},
            "kind": "document",
            "origin": "agent",
        }
        if earlier:
            version["replaces"] = earlier[0]["id"]
        return version

    async def _standing_at(self, path: Path) -> list[Item]:
        return await list_own(self._memory, ref=self._ref_of(path), standings=STANDS)

    def _prefix_of(self, path: Path) -> str:
        return "#".join([self._collection, *map(digest, path)])

    def _ref_of(self, path: Path) -> str:
        """With an end, since the filter on a `ref` also takes what is below it."""
        return f"{self._prefix_of(path)}#."


async def list_own(memory: AsyncOperations, **filters: Unpack[ListOptions]) -> list[Item]:
    """Every such memory of the client's very scope, newest first."""
    options: ListOptions = {**filters, "exact_scope": True, "limit": PAGE_ITEMS}
    items: list[Item] = []
    while True:
        page = await memory.list(**options)
        items += page["items"]
        if "cursor" not in page:
            return items
        options["cursor"] = page["cursor"]


def digest(name: str) -> str:
    """A name may have the separator in it, or look like a secret and be redacted."""
    return hashlib.sha256(SURROGATE.sub("\ufffd", name).encode()).hexdigest()[:32]


def created_of(item: Item) -> float:
    """When a record's first version was written, in milliseconds with a fraction to break ties."""
    created = item["metadata"].get("created")
    if not isinstance(created, int | float):
        raise damaged(item, "a number as metadata.created")
    return created


def damaged(item: Item, expected: str) -> AsknownError:
    remedy = f"Correct it to have {expected}, or erase it."
    return AsknownError("CORRUPT", f"Memory {item['id']} is no entry of a store. {remedy}")
