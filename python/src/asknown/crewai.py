"""Asknown as the storage of CrewAI's memory."""

import json
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Self, TypeAlias, TypeVar, Unpack

from crewai.memory.storage.backend import StorageBackend
from crewai.memory.types import MemoryRecord, ScopeInfo

from asknown._adapters.link import AdapterOptions, BlockingLink, Link, complete
from asknown._adapters.records import NewRecord, Records, damaged, digest
from asknown._adapters.removal import Removal, expect_removal
from asknown._adapters.text_vector import to_text, to_vector
from asknown._encoding import to_json
from asknown.client import Client
from asknown.errors import AsknownError, Step
from asknown.models import Item

__all__ = ["AsknownStorage"]

T = TypeVar("T")
Work: TypeAlias = Callable[[Records], Awaitable[T]]
Matches: TypeAlias = list[tuple[MemoryRecord, float]]

COLLECTION = "crewai"

# CrewAI expects a similarity from 0 to 1, and from 0.85 on asks its model to merge two records.
# Asknown's scores have no upper bound, so they count relative to the best. With this weight for the
# words that two texts share, the best match gets that far only if they share half of them.
SHARED_WORDS_WEIGHT = 0.3


class AsknownStorage(StorageBackend):
    """Keeps CrewAI's records as memories, and searches them with `recall`.

    A function in place of a client is given nothing: CrewAI has only its scope paths, which a model
    chooses. It carries context variables into its threads, so the function can read one.

    >>> Memory(storage=storage, embedder=storage.embedder)
    """

    def __init__(
        self,
        memory: Client | Callable[[], Client],
        *,
        on_delete: Removal = "retract",
        **options: Unpack[AdapterOptions],
    ) -> None:
        source = (lambda _: memory()) if callable(memory) else memory
        self._link: Link[None] = Link(source, **options)
        self._blocking: Link[None] = BlockingLink(source, **options)
        self._removal = expect_removal(on_delete)

    def __deepcopy__(self, memo: object) -> Self:
        """A crew is copied with its memory, and the copies should share the connections."""
        return self

    @staticmethod
    def embedder(texts: Sequence[str]) -> list[list[float]]:
        """CrewAI gives a storage no query, only its embedding. These hold the text itself."""
        return [to_vector(text) for text in texts]

    def save(self, records: list[MemoryRecord]) -> None:
        self._now("write", partial(_save, records))

    async def asave(self, records: list[MemoryRecord]) -> None:
        await _use(self._link, "write", partial(_save, records))

    def update(self, record: MemoryRecord) -> None:
        self.save([record])

    def search(
        self,
        query_embedding: list[float],
        scope_prefix: str | None = None,
        categories: list[str] | None = None,
        metadata_filter: Mapping[str, object] | None = None,
        limit: int = 10,
        min_score: float = 0.0,
    ) -> Matches:
        wanted = _Filter(scope_prefix, categories or None, metadata_filter)
        work = partial(_search, query_embedding, wanted, limit, min_score)
        return self._now("recall", work) or []

    async def asearch(
        self,
        query_embedding: list[float],
        scope_prefix: str | None = None,
        categories: list[str] | None = None,
        metadata_filter: Mapping[str, object] | None = None,
        limit: int = 10,
        min_score: float = 0.0,
    ) -> Matches:
        wanted = _Filter(scope_prefix, categories or None, metadata_filter)
        work = partial(_search, query_embedding, wanted, limit, min_score)
        return await _use(self._link, "recall", work) or []

    def delete(
        self,
        scope_prefix: str | None = None,
        categories: list[str] | None = None,
        record_ids: list[str] | None = None,
        older_than: datetime | None = None,
        metadata_filter: Mapping[str, object] | None = None,
    ) -> int:
        wanted = _Filter(scope_prefix, categories, metadata_filter, record_ids, older_than)
        return self._now("write", partial(_delete, wanted, self._removal)) or 0

    async def adelete(
        self,
        scope_prefix: str | None = None,
        categories: list[str] | None = None,
        record_ids: list[str] | None = None,
        older_than: datetime | None = None,
        metadata_filter: Mapping[str, object] | None = None,
    ) -> int:
        wanted = _Filter(scope_prefix, categories, metadata_filter, record_ids, older_than)
        return await _use(self._link, "write", partial(_delete, wanted, self._removal)) or 0

    def reset(self, scope_prefix: str | None = None) -> None:
        self.delete(scope_prefix)

    def get_record(self, record_id: str) -> MemoryRecord | None:
        async def work(records: Records) -> MemoryRecord | None:
            item = await records.get([record_id])
            return _record(item) if item else None

        return self._now("read", work)

    def list_records(
        self, scope_prefix: str | None = None, limit: int = 200, offset: int = 0
    ) -> list[MemoryRecord]:
        return self._under(scope_prefix)[offset : offset + limit]

    def get_scope_info(self, scope: str) -> ScopeInfo:
        records = self._under(scope)
        depth = len(_labels(scope))
        paths = (_labels(record.scope)[: depth + 1] for record in records)
        return ScopeInfo(
            path=f"/{'/'.join(_labels(scope))}",
            record_count=len(records),
            categories=sorted({name for record in records for name in record.categories}),
            oldest_record=records[-1].created_at if records else None,
            newest_record=records[0].created_at if records else None,
            child_scopes=sorted({f"/{'/'.join(path)}" for path in paths if len(path) > depth}),
        )

    def list_scopes(self, parent: str = "/") -> list[str]:
        return self.get_scope_info(parent).child_scopes

    def list_categories(self, scope_prefix: str | None = None) -> dict[str, int]:
        return dict(Counter(name for one in self._under(scope_prefix) for name in one.categories))

    def count(self, scope_prefix: str | None = None) -> int:
        return len(self._under(scope_prefix))

    def _under(self, scope: str | None) -> list[MemoryRecord]:
        """Newest first."""
        records = self._now("read", partial(_select, _Filter(scope))) or []
        return sorted(records, key=lambda record: _aware(record.created_at), reverse=True)

    def _now(self, step: Step, work: Work[T]) -> T | None:
        return complete(_use(self._blocking, step, work))


@dataclass(frozen=True)
class _Filter:
    """The server applies the scope, and `admits` the rest."""

    scope: str | None
    categories: Sequence[str] | None = None
    metadata: Mapping[str, object] | None = None
    ids: Sequence[str] | None = None
    older_than: datetime | None = None

    def admits(self, record: MemoryRecord) -> bool:
        return (
            (self.categories is None or not set(self.categories).isdisjoint(record.categories))
            and all(record.metadata.get(name) == one for name, one in (self.metadata or {}).items())
            and (self.ids is None or record.id in self.ids)
            and (self.older_than is None or _aware(record.created_at) < _aware(self.older_than))
        )


async def _use(link: Link[None], step: Step, work: Work[T]) -> T | None:
    return await link.use(step, None, lambda memory: work(Records(memory, COLLECTION)))


async def _save(given: Sequence[MemoryRecord], records: Records) -> None:
    if last := {record.id: record for record in given}:
        await records.put([_stored(record) for record in last.values()])


async def _select(wanted: _Filter, records: Records) -> list[MemoryRecord]:
    items = await records.under([], metadata=_scope_fields(wanted.scope))
    return [record for record in map(_record, items) if wanted.admits(record)]


async def _delete(wanted: _Filter, how: Removal, records: Records) -> int:
    doomed = await _select(wanted, records)
    await records.delete([[record.id] for record in doomed], how)
    return len(doomed)


async def _search(
    embedding: Sequence[float], wanted: _Filter, limit: int, min_score: float, records: Records
) -> Matches:
    query = to_text(embedding)
    if query is None:
        remedy = "Give CrewAI Memory(storage=storage, embedder=storage.embedder)."
        raise AsknownError("INVALID_INPUT", f"The embedding is another embedder's. {remedy}")
    scores = await records.scores([], query, _scope_fields(wanted.scope))
    items = await records.under([], ids=list(scores)) if scores else []
    found = [(_record(item), scores[item["id"]]) for item in items]
    best = max((score for _, score in found), default=0) or 1
    matches = [
        (record, _similarity(query, record.content, score / best))
        for record, score in found
        if wanted.admits(record)
    ]
    matches.sort(key=lambda match: match[1], reverse=True)
    return [match for match in matches if match[1] >= min_score][:limit]


def _similarity(query: str, content: str, relative_score: float) -> float:
    asked, held = (set(re.findall(r"\w+", text.casefold())) for text in (query, content))
    shared = len(asked & held) / max(len(asked | held), 1)
    return (1 - SHARED_WORDS_WEIGHT) * relative_score + SHARED_WORDS_WEIGHT * shared


def _stored(record: MemoryRecord) -> NewRecord:
    """A line of JSON with the other fields, and then the content as it is, to be searched."""
    dumped = record.model_dump(mode="json", exclude={"content"})
    # An empty field is its default, and its name would only be one more word for a query to match.
    fields = to_json({name: one for name, one in dumped.items() if one not in (None, [], {})})
    return NewRecord([record.id], f"{fields}\n{record.content}", _scope_fields(record.scope))


def _record(item: Item) -> MemoryRecord:
    fields, _, content = item["text"].partition("\n")
    try:
        return MemoryRecord.model_validate({**json.loads(fields), "content": content})
    except (ValueError, TypeError) as cause:
        raise damaged(item, "a record's fields as JSON on its first line") from cause


def _scope_fields(scope: str | None) -> dict[str, str]:
    """A field for each label, so that a path's fields are a filter for all that is below it."""
    return {f"scope{depth}": digest(label) for depth, label in enumerate(_labels(scope))}


def _labels(scope: str | None) -> list[str]:
    return [label for label in (scope or "").split("/") if label]


def _aware(time: datetime) -> datetime:
    """CrewAI's own times are in UTC, with no zone."""
    return time if time.tzinfo else time.replace(tzinfo=UTC)
