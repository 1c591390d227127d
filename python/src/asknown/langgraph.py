"""Asknown as a LangGraph store."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import takewhile
from typing import TypeAlias, Unpack, cast

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from asknown import models
from asknown._adapters.link import AdapterOptions, BlockingLink, Link, MemorySource, complete
from asknown._adapters.records import NewRecord, Records, created_of, damaged
from asknown._adapters.removal import Removal, expect_removal
from asknown._encoding import to_json
from asknown._operations import AsyncOperations

__all__ = ["AsknownStore"]

Namespace: TypeAlias = tuple[str, ...]

COLLECTION = "langgraph"


class AsknownStore(BaseStore):
    """A store whose items are memories. The TypeScript package's store reads and writes the same.

    A function in place of a client is given the namespace of each operation, or as much of its
    start as is known. With an `AsyncClient`, only the methods that are awaited work.

    >>> graph.compile(store=AsknownStore(lambda namespace: client.narrow(user=namespace[0])))
    """

    def __init__(
        self,
        memory: MemorySource[Namespace],
        *,
        on_delete: Removal = "retract",
        **options: Unpack[AdapterOptions],
    ) -> None:
        self._link: Link[Namespace] = Link(memory, **options)
        self._blocking: Link[Namespace] = BlockingLink(memory, **options)
        self._removal = expect_removal(on_delete)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return complete(self._batch(self._blocking, list(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._batch(self._link, list(ops))

    async def _batch(self, link: Link[Namespace], ops: Sequence[Op]) -> list[Result]:
        """As in LangGraph's own store, reads see none of the writes, and a key's last one wins."""
        results = [await _read(link, op) for op in ops]
        puts = {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}
        for put in puts.values():
            await link.use("write", put.namespace, partial(self._write, put))
        return results

    async def _write(self, op: PutOp, memory: AsyncOperations) -> None:
        records = Records(memory, COLLECTION)
        path = (*op.namespace, op.key)
        if op.value is None:
            await records.delete([path], self._removal)
            return
        # It has rules for labels, and would later refuse to search among those that break them.
        InMemoryStore().put(op.namespace, op.key, op.value)
        namespace, key = ",".join(map(_quoted, op.namespace)), _quoted(op.key)
        text = f'{{"namespace":[{namespace}],"key":{key},"value":{to_json(op.value)}}}'
        await records.put([NewRecord(path, text)])


def _quoted(label: str) -> str:
    """Texts that differ only in white space or Unicode form are duplicates, unless escaped."""
    is_normal = label == " ".join(unicodedata.normalize("NFKC", label).split())
    return to_json(label) if is_normal else json.dumps(label).replace(" ", "\\u0020")


async def _read(link: Link[Namespace], op: Op) -> Result:
    if isinstance(op, GetOp):
        return await link.use("read", op.namespace, partial(_get, op))
    if isinstance(op, SearchOp):
        return await link.use("read", op.namespace_prefix, partial(_search, op)) or []
    if isinstance(op, ListNamespacesOp):
        paths = (one.path for one in op.match_conditions or () if one.match_type == "prefix")
        prefix = tuple(takewhile(lambda label: label != "*", next(paths, ())))
        return await link.use("read", prefix, partial(_namespaces, op, prefix)) or []
    return None


async def _get(op: GetOp, memory: AsyncOperations) -> Item | None:
    stored = await Records(memory, COLLECTION).get((*op.namespace, op.key))
    if stored is None:
        return None
    entry = _entry(stored)
    return Item(
        namespace=entry.namespace,
        key=entry.key,
        value=entry.value,
        created_at=entry.created_at,
        updated_at=entry.updated_at,
    )


async def _search(op: SearchOp, memory: AsyncOperations) -> list[SearchItem]:
    records = Records(memory, COLLECTION)
    replica, entries = await _replicate(records, op.namespace_prefix)
    matches = replica.search(op.namespace_prefix, filter=op.filter, limit=len(entries))
    found = [entries[match.namespace, match.key] for match in matches]
    if op.query and op.query.strip():
        scores = await records.scores(op.namespace_prefix, op.query)
        for memory_id, entry in found:
            entry.score = scores.get(memory_id)
        found.sort(key=lambda pair: pair[1].score or 0, reverse=True)
    return [entry for _, entry in found[op.offset : op.offset + op.limit]]


async def _namespaces(
    op: ListNamespacesOp, prefix: Namespace, memory: AsyncOperations
) -> list[Namespace]:
    replica, _ = await _replicate(Records(memory, COLLECTION), prefix)
    return cast(list[Namespace], replica.batch([op])[0])


async def _replicate(
    records: Records, prefix: Namespace
) -> tuple[InMemoryStore, dict[tuple[Namespace, str], tuple[str, SearchItem]]]:
    """Loads what is under a prefix into LangGraph's own store, and gives each entry with its id.

    So filters, wildcards and order mean just what they mean there.
    """
    live = await records.under(prefix)
    ever = sorted([*live, *await records.deleted_under(prefix)], key=created_of)
    entries = [(item["id"], _entry(item)) for item in ever]
    live_ids = {item["id"] for item in live}
    standing = {(one.namespace, one.key): (id, one) for id, one in entries if id in live_ids}

    replica = InMemoryStore()
    # A namespace keeps the place that its first key gave it, also once that is deleted.
    replica.batch(PutOp(one.namespace, one.key, None) for _, one in entries)
    replica.batch(PutOp(one.namespace, one.key, one.value) for _, one in standing.values())
    return replica, standing


def _entry(item: models.Item) -> SearchItem:
    try:
        entry = json.loads(item["text"])
    except ValueError:
        entry = None
    match entry:
        case {"namespace": [*namespace], "key": str(key), "value": dict(value)} if all(
            isinstance(label, str) for label in namespace
        ):
            created_at = datetime.fromtimestamp(created_of(item) / 1000, UTC)
            updated_at = datetime.fromisoformat(item["recordedAt"])
            return SearchItem(tuple(namespace), key, value, created_at, updated_at)
    raise damaged(item, "JSON with a namespace, a key and a value")
