# Generated from the server's OpenAPI document by python/generate. Do not edit.

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Literal, NotRequired, TypeAlias, TypedDict


class Scope(TypedDict):
    tenant: NotRequired[str]
    user: NotRequired[str]
    project: NotRequired[str]
    agent: NotRequired[str]
    session: NotRequired[str]


class ReasonAnchorCommit(TypedDict):
    id: str
    subject: str


class ReasonAnchor(TypedDict):
    anchor: str
    change: Literal["changed", "missing"]
    movedTo: NotRequired[str]
    since: NotRequired[str]
    commits: NotRequired[Sequence[ReasonAnchorCommit]]
    lines: NotRequired[Sequence[str]]


class Reason(TypedDict):
    cause: Literal[
        "recorded",
        "withdrawn",
        "voided",
        "corrected",
        "moved",
        "rejected",
        "reprocessed",
        "quoted",
        "hidden_characters",
        "forged_frame",
        "instruction",
        "flood",
        "suspect_evidence",
        "probation",
        "challenge",
        "rejected_before",
        "voided_source",
        "narrower_source",
        "refused_origin",
        "external",
        "inferred",
        "proposed",
        "unproven",
        "demoted",
        "unreviewed",
        "retention",
        "decayed",
        "replaced",
        "duplicate",
        "expired",
        "followed",
        "challenged",
        "retraction_proposed",
        "tied",
        "dependency_superseded",
        "dependency_retracted",
        "dependency_erased",
        "replacement_erased",
        "anchor_changed",
        "revalidated",
        "accepted",
        "upheld",
        "restored",
    ]
    memory: NotRequired[str]
    actor: NotRequired[str]
    suspect: NotRequired[Literal[True]]
    withheld: NotRequired[Literal[True]]
    anchors: NotRequired[Sequence[ReasonAnchor]]


Kind: TypeAlias = Literal[
    "note",
    "preference",
    "decision",
    "architecture",
    "constraint",
    "gotcha",
    "pattern",
    "workflow",
    "procedure",
    "goal",
    "progress",
    "event",
    "opinion",
    "turn",
    "document",
]


Standing: TypeAlias = Literal[
    "erased",
    "retracted",
    "quarantined",
    "pending",
    "archived",
    "superseded",
    "contested",
    "stale",
    "current",
]


Origin: TypeAlias = Literal["user", "tool", "agent", "external"]


Metadata: TypeAlias = Mapping[str, str | float | bool | None]


Role: TypeAlias = Literal["owner", "agent", "reader", "auditor"]


ErrorCode: TypeAlias = Literal[
    "INVALID_INPUT",
    "TOO_LARGE",
    "NOT_FOUND",
    "FORBIDDEN",
    "CONFLICT",
    "ERASED",
    "UNAVAILABLE",
    "CORRUPT",
]


Json: TypeAlias = str | float | bool | Sequence["Json"] | Mapping[str, "Json"] | None


class MemoryInputClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class MemoryInputClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class Problem(TypedDict):
    type: str
    title: str
    status: int
    detail: str
    code: ErrorCode


class Identity(TypedDict):
    actor: str
    role: Role
    scope: Scope
    allowAcross: Sequence[Literal["user", "project", "agent", "session"]]
    purpose: NotRequired[str]
    narrow: Sequence[Literal["user", "project", "agent", "session"]]


class Fact(TypedDict):
    subject: str
    key: str
    status: Literal["known", "unknown", "contested", "context_unknown"]
    value: NotRequired[Json]
    origin: NotRequired[Origin]
    evidence: Sequence[str]
    dissent: Sequence[str]
    sides: NotRequired[Sequence[Json]]
    missing: NotRequired[Sequence[str]]
    truncated: NotRequired[bool]


class Item(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str


class PatternsRemoveResultItem(TypedDict):
    kind: str
    pattern: str


class PatternsRemoveResult(TypedDict):
    items: Sequence[PatternsRemoveResultItem]


class TokensRevokeResult(TypedDict):
    id: str


class TokensListResultItem(TypedDict):
    actor: str
    role: Role
    scope: Scope
    allowAcross: Sequence[Literal["user", "project", "agent", "session"]]
    purpose: NotRequired[str]
    narrow: Sequence[Literal["user", "project", "agent", "session"]]
    id: str
    createdAt: str
    expiresAt: str


class TokensListResult(TypedDict):
    items: Sequence[TokensListResultItem]
    cursor: NotRequired[str]


class TokensCreateResult(TypedDict):
    actor: str
    role: Role
    scope: Scope
    allowAcross: Sequence[Literal["user", "project", "agent", "session"]]
    purpose: NotRequired[str]
    narrow: Sequence[Literal["user", "project", "agent", "session"]]
    id: str
    createdAt: str
    expiresAt: str
    token: str


class AuditAdoptResult(TypedDict):
    adopted: bool


class AuditExportResult(TypedDict):
    items: Sequence[str]
    cursor: NotRequired[str]


class AuditCheckpointResult(TypedDict):
    format: Literal["asknown-checkpoint/1"]
    tenant: str
    size: int
    hash: str
    at: str
    key: str
    signature: str


class AuditVerifyResultMemoriesFault(TypedDict):
    id: str
    fault: Literal["edited", "added", "removed"]
    at: NotRequired[int]


class AuditVerifyResultMemories(TypedDict):
    checked: int
    faulty: int
    faults: Sequence[AuditVerifyResultMemoriesFault]


class AuditVerifyResult(TypedDict):
    ok: bool
    size: int
    fault: NotRequired[
        Literal[
            "altered",
            "missing",
            "renamed",
            "cut",
            "behind",
            "rewritten",
            "signature",
            "edited",
            "added",
            "removed",
        ]
    ]
    at: NotRequired[int]
    archived: NotRequired[int]
    checked: NotRequired[int]
    anchored: bool
    memories: NotRequired[AuditVerifyResultMemories]


class AuditReadersResultItem(TypedDict):
    actor: str | None
    role: str
    scope: Scope | None
    times: int
    memories: int
    ids: Sequence[str]
    first: str
    last: str


class AuditReadersResult(TypedDict):
    items: Sequence[AuditReadersResultItem]
    cursor: NotRequired[str]
    archivedUntil: NotRequired[str]


class AuditBundlesResultItemProfileItemFactWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class AuditBundlesResultItemProfileItemFactUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class AuditBundlesResultItemProfileItemFact(TypedDict):
    subject: str
    key: str
    value: NotRequired[Json]
    sides: NotRequired[Sequence[Json]]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | AuditBundlesResultItemProfileItemFactWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | AuditBundlesResultItemProfileItemFactUnless
            | None,
        ]
    ]
    until: NotRequired[str]
    usually: NotRequired[Json]


class AuditBundlesResultItemProfileItem(TypedDict):
    id: str
    text: str
    cites: Sequence[str]
    dissent: NotRequired[Sequence[str]]
    origin: Origin
    label: NotRequired[Literal["stale", "contested", "history", "inferred", "proposed"]]
    observedAt: NotRequired[str]
    utcOffset: NotRequired[int]
    fact: NotRequired[AuditBundlesResultItemProfileItemFact]


class AuditBundlesResultItemItemSignals(TypedDict):
    parts: Mapping[str, float]
    factors: Mapping[str, float]


class AuditBundlesResultItemItemChallenge(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]


class AuditBundlesResultItemItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    score: float
    relevant: NotRequired[bool]
    signals: NotRequired[AuditBundlesResultItemItemSignals]
    excerpted: bool
    broughtBy: NotRequired[str]
    mayDisagreeWith: NotRequired[Sequence[str]]
    challenges: NotRequired[Sequence[AuditBundlesResultItemItemChallenge]]


class AuditBundlesResultItem(TypedDict):
    id: str
    profile: NotRequired[Sequence[AuditBundlesResultItemProfileItem]]
    facts: Sequence[Fact]
    items: Sequence[AuditBundlesResultItemItem]
    text: str
    tokens: int
    at: str
    actor: str | None
    scope: Scope | None
    missing: Sequence[str]


class AuditBundlesResult(TypedDict):
    items: Sequence[AuditBundlesResultItem]
    cursor: NotRequired[str]
    archivedUntil: NotRequired[str]


class AuditListResultItemLayout(TypedDict):
    profile: NotRequired[Sequence[int | str]]
    terse: NotRequired[Literal[True]]
    facts: NotRequired[Sequence[str]]
    cuts: NotRequired[Sequence[Sequence[int]]]
    validAt: NotRequired[int]
    knownAt: NotRequired[int]


class AuditListResultItemRevisionsLifted(TypedDict):
    at: float
    outcome: Literal["accepted", "rejected", "coexisting", "dropped", "erased"]


AuditListResultItemRevisions = TypedDict(
    "AuditListResultItemRevisions",
    {
        "type": Literal[
            "withdraw",
            "void",
            "correct",
            "replace",
            "move",
            "depends_on",
            "supports",
            "refines",
            "contradicts",
            "reject",
            "archive",
            "decay",
            "hold",
            "conflict",
            "duplicate",
            "revalidation",
            "resemblance",
            "spare",
            "reprocess",
            "trial",
            "demote",
            "success",
            "failure",
        ],
        "memory": str,
        "other": NotRequired[str],
        "origin": Origin,
        "at": float,
        "from": NotRequired[float],
        "partial": NotRequired[Literal[True]],
        "widens": NotRequired[Literal[True]],
        "reason": NotRequired[
            Literal[
                "hidden_characters",
                "forged_frame",
                "instruction",
                "flood",
                "suspect_evidence",
                "narrower_source",
                "probation",
                "rejected_before",
                "voided_source",
                "challenge",
                "refused_origin",
                "external",
                "inferred",
                "proposed",
                "number",
                "name",
                "negation",
                "change",
                "tie",
            ]
        ],
        "lifted": NotRequired[AuditListResultItemRevisionsLifted],
    },
)


AuditListResultItemRevisions1 = TypedDict(
    "AuditListResultItemRevisions1",
    {
        "type": Literal["follow"],
        "memory": str,
        "claim": int,
        "across": NotRequired[Sequence[Literal["user", "project", "agent", "session"]]],
        "unconditional": NotRequired[Literal[True]],
        "restates": NotRequired[int],
        "other": str,
        "op": Literal["set", "override", "end"],
        "ofMember": NotRequired[Literal[True]],
        "origin": Origin,
        "at": float,
        "from": float,
        "until": NotRequired[float],
        "commit": NotRequired[int],
    },
)


class AuditListResultItemRevisions2(TypedDict):
    type: Literal["cut"]
    memory: str
    other: str
    at: float


class AuditListResultItemRevisions3(TypedDict):
    type: Literal["outcome"]
    writer: str
    firstSeen: float
    outcome: Literal["confirmed", "corrected", "rejected", "voided", "quarantined", "reset"]
    memory: NotRequired[str]
    relayed: bool
    writes: int
    at: float


class AuditListResultItemVerified(TypedDict):
    ok: bool
    size: int
    deep: bool
    recheckedTo: NotRequired[int]


class AuditListResultItemAbandoned(TypedDict):
    size: int
    hash: str


class AuditListResultItem(TypedDict):
    seq: int
    id: str
    at: str
    action: str
    outcome: str
    actor: str | None
    role: str
    scope: Scope | None
    ledger: NotRequired[Literal[True]]
    purpose: NotRequired[str]
    token: NotRequired[str]
    repeats: NotRequired[str]
    memories: NotRequired[Sequence[str]]
    shown: NotRequired[Literal[True]]
    relevance: NotRequired[Sequence[int]]
    label: NotRequired[str]
    layout: NotRequired[AuditListResultItemLayout]
    keptFacts: NotRequired[Literal[True]]
    spared: NotRequired[Sequence[str]]
    commitments: NotRequired[Sequence[str | None]]
    replaces: NotRequired[Sequence[str | None]]
    revisions: NotRequired[
        Sequence[
            AuditListResultItemRevisions
            | AuditListResultItemRevisions1
            | AuditListResultItemRevisions2
            | AuditListResultItemRevisions3
        ]
    ]
    how: NotRequired[str]
    voided: NotRequired[Sequence[str]]
    definitions: NotRequired[Sequence[str]]
    names: NotRequired[Sequence[str]]
    writers: NotRequired[Sequence[str]]
    unsigned: NotRequired[Sequence[Sequence[str | int]]]
    erasedScope: NotRequired[str]
    issued: NotRequired[str]
    revoked: NotRequired[Sequence[str]]
    count: NotRequired[int]
    rule: NotRequired[str]
    ended: NotRequired[Sequence[str]]
    quarantined: NotRequired[int]
    trust: NotRequired[Literal["trusted", "probation", "blocked"]]
    verified: NotRequired[AuditListResultItemVerified]
    refused: NotRequired[Mapping[str, int]]
    block: NotRequired[bool]
    unblocked: NotRequired[int]
    signingKey: NotRequired[str]
    abandoned: NotRequired[AuditListResultItemAbandoned]
    dryRun: NotRequired[bool]
    hash: str


class AuditListResult(TypedDict):
    items: Sequence[AuditListResultItem]
    cursor: NotRequired[str]
    archivedUntil: NotRequired[str]


class PersonUnrestrictResult(TypedDict):
    user: str


class PersonRestrictResultInferredLink(TypedDict):
    memory: str
    source: str


class PersonRestrictResultElsewhere(TypedDict):
    memories: int
    ids: Sequence[str]


class PersonRestrictResultLog(TypedDict):
    size: int
    hash: str


class PersonRestrictResult(TypedDict):
    format: Literal["asknown-receipt/1"]
    action: Literal["erase", "restrict"]
    tenant: str
    user: str
    scope: Scope
    id: str
    at: str
    memories: int
    derived: int
    inferred: NotRequired[int]
    inferredLinks: NotRequired[Sequence[PersonRestrictResultInferredLink]]
    elsewhere: NotRequired[PersonRestrictResultElsewhere]
    kept: int
    keptBy: Sequence[str]
    scrubbed: bool
    remains: Sequence[str]
    dryRun: bool
    log: PersonRestrictResultLog
    key: str
    signature: str


class PersonExportResultItemClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class PersonExportResultItemClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class PersonExportResultItemClaim(TypedDict):
    subject: str
    key: str
    op: Literal["set", "override", "end"]
    value: NotRequired[Json]
    validFrom: str
    validUntil: NotRequired[str]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | PersonExportResultItemClaimWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | PersonExportResultItemClaimUnless
            | None,
        ]
    ]
    priority: float


class PersonExportResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    claims: Sequence[PersonExportResultItemClaim]


class PersonExportResult(TypedDict):
    items: Sequence[PersonExportResultItem]
    cursor: NotRequired[str]
    withheld: int


class PersonFindResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]
    names: Sequence[str]


class PersonFindResult(TypedDict):
    own: int
    wrote: int
    restricted: bool
    confirmed: int
    items: Sequence[PersonFindResultItem]
    withheld: NotRequired[int]
    cursor: NotRequired[str]


class HoldsReleaseResultMemories(TypedDict):
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    origins: NotRequired[Sequence[Origin]]
    private: NotRequired[bool]


class HoldsReleaseResult(TypedDict):
    id: str
    name: str
    scope: Scope
    memories: HoldsReleaseResultMemories
    createdAt: str
    expiresAt: NotRequired[str]
    covers: NotRequired[int]
    replaced: NotRequired[str]
    ids: NotRequired[Sequence[str]]
    reason: NotRequired[str]


class HoldsListResult(TypedDict):
    items: Sequence[HoldsReleaseResult]
    cursor: NotRequired[str]


class RetentionUnarchiveResult(TypedDict):
    unarchived: int


class RetentionRunResultRule(TypedDict):
    name: str
    action: Literal["erase", "archive", "notify"]
    framework: NotRequired[str]
    due: int
    ids: Sequence[str]
    kept: int


class RetentionRunResultInferredLink(TypedDict):
    memory: str
    source: str


class RetentionRunResult(TypedDict):
    id: str
    at: str
    rules: Sequence[RetentionRunResultRule]
    erased: int
    derived: int
    derivedIds: Sequence[str]
    inferred: NotRequired[int]
    inferredLinks: NotRequired[Sequence[RetentionRunResultInferredLink]]
    archived: int
    notified: int
    keptBy: Sequence[str]
    scrubbed: bool
    remains: Sequence[str]
    dryRun: bool


class RetentionRemoveResultMemories(TypedDict):
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    origins: NotRequired[Sequence[Origin]]
    private: NotRequired[bool]


RetentionRemoveResult = TypedDict(
    "RetentionRemoveResult",
    {
        "id": str,
        "name": str,
        "scope": Scope,
        "memories": RetentionRemoveResultMemories,
        "createdAt": str,
        "covers": NotRequired[int],
        "replaced": NotRequired[str],
        "days": float,
        "action": Literal["erase", "archive", "notify"],
        "from": Literal["recordedAt", "observedAt"],
        "framework": NotRequired[str],
        "keepFacts": NotRequired[bool],
    },
)


class RetentionListResult(TypedDict):
    items: Sequence[RetentionRemoveResult]
    cursor: NotRequired[str]


class PolicyExplainResultRule(TypedDict):
    id: str
    type: str
    name: NotRequired[str]


class PolicyExplainResult(TypedDict):
    allowed: bool
    decidedBy: Literal["rule", "role", "scope", "trust", "default"]
    rule: NotRequired[PolicyExplainResultRule]
    reason: str


class PolicyRemoveResultMemories(TypedDict):
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    origins: NotRequired[Sequence[Origin]]
    private: NotRequired[bool]


class PolicyRemoveResultWho(TypedDict):
    actors: NotRequired[Sequence[str]]
    roles: NotRequired[Sequence[Role]]
    purposes: NotRequired[Sequence[str]]


class PolicyRemoveResultExcept(TypedDict):
    actors: NotRequired[Sequence[str]]
    roles: NotRequired[Sequence[Role]]
    purposes: NotRequired[Sequence[str]]


PolicyRemoveResult = TypedDict(
    "PolicyRemoveResult",
    {
        "id": str,
        "name": str,
        "scope": Scope,
        "memories": PolicyRemoveResultMemories,
        "createdAt": str,
        "expiresAt": NotRequired[str],
        "covers": NotRequired[int],
        "replaced": NotRequired[str],
        "effect": Literal["allow", "deny"],
        "actions": Sequence[Literal["read", "write", "review", "erase"]],
        "who": NotRequired[PolicyRemoveResultWho],
        "except": NotRequired[PolicyRemoveResultExcept],
        "sharedWith": NotRequired[Scope],
    },
)


class PolicyListResult(TypedDict):
    items: Sequence[PolicyRemoveResult]
    cursor: NotRequired[str]


class ActorsResetResult(TypedDict):
    reset: int


class ActorsExposureResultItem(TypedDict):
    actor: str | None
    role: str
    scope: Scope | None
    times: int
    memories: int
    ids: Sequence[str]
    first: str
    last: str


class ActorsExposureResult(TypedDict):
    items: Sequence[ActorsExposureResultItem]
    cursor: NotRequired[str]
    archivedUntil: NotRequired[str]


class ActorsUndoResultInferredLink(TypedDict):
    memory: str
    source: str


class ActorsUndoResultIds(TypedDict):
    voided: Sequence[str]
    restored: Sequence[str]


class ActorsUndoResult(TypedDict):
    id: str
    at: str
    voided: int
    derived: int
    inferred: NotRequired[int]
    inferredLinks: NotRequired[Sequence[ActorsUndoResultInferredLink]]
    restored: int
    ids: ActorsUndoResultIds
    dryRun: bool


class ActorsListResultItemOutcome(TypedDict):
    type: Literal["confirmed", "corrected", "rejected", "voided", "quarantined", "reset"]
    at: str
    memory: NotRequired[str]
    score: float


class ActorsListResultItem(TypedDict):
    actor: str
    user: NotRequired[str]
    score: float
    status: Literal["trusted", "probation", "blocked"]
    good: float
    soft: float
    hard: float
    firstSeen: str
    writes: int
    outcomes: Sequence[ActorsListResultItemOutcome]


class ActorsListResult(TypedDict):
    items: Sequence[ActorsListResultItem]
    cursor: NotRequired[str]


class UsersResultItem(TypedDict):
    user: str
    memories: int


class UsersResult(TypedDict):
    items: Sequence[UsersResultItem]
    cursor: NotRequired[str]


class CensusResultUser(TypedDict):
    name: str
    memories: int


class CensusResultProject(TypedDict):
    name: str
    memories: int


class CensusResult(TypedDict):
    memories: int
    standings: Mapping[str, int]
    temperatures: Mapping[str, int]
    kinds: Mapping[str, int]
    users: Sequence[CensusResultUser]
    projects: Sequence[CensusResultProject]


class PostureResultData(TypedDict):
    engine: Literal["sqlite", "postgres"]
    location: str
    audit: str
    encrypted: bool
    storedAs: str
    memories: int
    private: int
    users: int
    lastBackup: str | None


class PostureResultAccess(TypedDict):
    rules: int
    restrictions: int


class PostureResultWriters(TypedDict):
    probation: int
    blocked: int


class PostureResultRetention(TypedDict):
    rules: Sequence[RetentionRemoveResult]
    holds: int
    lastRun: str | None


class PostureResultErasure(TypedDict):
    unfinished: bool
    remains: Sequence[str]


class PostureResultAuditLastVerification(TypedDict):
    ok: bool
    size: int
    deep: bool
    recheckedTo: NotRequired[int]
    at: str


class PostureResultAudit(TypedDict):
    events: int
    key: str
    formerKeys: Sequence[str]
    lastCheckpoint: str | None
    lastVerification: PostureResultAuditLastVerification | None


class PostureResult(TypedDict):
    notice: str
    at: str
    tenant: str
    data: PostureResultData
    leavesMachine: Sequence[str]
    models: Sequence[str]
    access: PostureResultAccess
    writers: PostureResultWriters
    retention: PostureResultRetention
    erasure: PostureResultErasure
    audit: PostureResultAudit


class ImportResultRefusedItem(TypedDict):
    position: int
    message: str


class ImportResult(TypedDict):
    stored: int
    duplicates: int
    redated: int
    erased: int
    refused: Sequence[ImportResultRefusedItem]
    redacted: Sequence[str]


class ExportResultLeftOut(TypedDict):
    private: int
    outside: int


class ExportResult(TypedDict):
    items: Sequence[Json]
    cursor: NotRequired[str]
    leftOut: NotRequired[ExportResultLeftOut]


class UpkeepResultDecay(TypedDict):
    temperatures: Mapping[str, int]
    archived: int
    spared: int
    ids: Sequence[str]


class UpkeepResultRetentionRule(TypedDict):
    name: str
    action: Literal["erase", "archive", "notify"]
    framework: NotRequired[str]
    due: int
    ids: Sequence[str]
    kept: int


class UpkeepResultRetentionInferredLink(TypedDict):
    memory: str
    source: str


class UpkeepResultRetention(TypedDict):
    rules: Sequence[UpkeepResultRetentionRule]
    erased: int
    derived: int
    derivedIds: Sequence[str]
    inferred: NotRequired[int]
    inferredLinks: NotRequired[Sequence[UpkeepResultRetentionInferredLink]]
    archived: int
    notified: int
    keptBy: Sequence[str]


class UpkeepResultReview(TypedDict):
    expired: int


class UpkeepResult(TypedDict):
    ok: bool
    alarm: NotRequired[str]
    at: str
    audit: AuditVerifyResult
    decay: NotRequired[UpkeepResultDecay]
    retention: NotRequired[UpkeepResultRetention]
    review: NotRequired[UpkeepResultReview]
    scrubbed: NotRequired[bool]
    remains: NotRequired[Sequence[str]]
    dryRun: bool


class DoctorResultCheck(TypedDict):
    name: str
    ok: bool
    detail: str


class DoctorResult(TypedDict):
    ok: bool
    checks: Sequence[DoctorResultCheck]


class UnblockResult(TypedDict):
    unblocked: int


class ForgetResultInferredLink(TypedDict):
    memory: str
    source: str


class ForgetResult(TypedDict):
    id: str
    at: str
    erased: int
    derived: int
    inferred: NotRequired[int]
    inferredLinks: NotRequired[Sequence[ForgetResultInferredLink]]
    blocked: bool
    scrubbed: bool
    remains: Sequence[str]
    dryRun: bool
    ids: NotRequired[Sequence[str]]


class ProceduresApproveResultWriter(TypedDict):
    actor: str
    user: NotRequired[str]
    score: float
    status: Literal["trusted", "probation", "blocked"]


class ProceduresApproveResult(TypedDict):
    id: str
    standing: Standing
    reason: NotRequired[Reason]
    writer: NotRequired[ProceduresApproveResultWriter]
    queued: NotRequired[Literal[True]]


class ProceduresListResultItemRecordEvaluated(TypedDict):
    successes: int
    failures: int


class ProceduresListResultItemRecord(TypedDict):
    successes: int
    failures: int
    evaluated: ProceduresListResultItemRecordEvaluated


class ProceduresListResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    name: str
    version: int
    steps: Sequence[str]
    stage: Literal["proposed", "promoted", "demoted", "retired"]
    record: ProceduresListResultItemRecord
    ready: bool
    lacks: NotRequired[str]


class ProceduresListResult(TypedDict):
    items: Sequence[ProceduresListResultItem]
    cursor: NotRequired[str]


class EpisodesListResultItem(TypedDict):
    id: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    name: str
    task: str
    steps: Sequence[str]
    used: Sequence[str]
    outcome: NotRequired[Literal["success", "failure"]]
    evaluated: bool


class EpisodesListResult(TypedDict):
    items: Sequence[EpisodesListResultItem]
    cursor: NotRequired[str]


class EpisodesEvaluateResultWriter(TypedDict):
    actor: str
    user: NotRequired[str]
    score: float
    status: Literal["trusted", "probation", "blocked"]


class EpisodesEvaluateResultProcedure(TypedDict):
    id: str
    stage: Literal["proposed", "promoted", "demoted", "retired"]


class EpisodesEvaluateResult(TypedDict):
    id: str
    standing: Standing
    reason: NotRequired[Reason]
    writer: NotRequired[EpisodesEvaluateResultWriter]
    queued: NotRequired[Literal[True]]
    procedure: NotRequired[EpisodesEvaluateResultProcedure]


class PagesRemoveResult(TypedDict):
    id: str
    name: str
    version: int
    scope: Scope
    recordedAt: str
    template: Json


class PagesListResult(TypedDict):
    items: Sequence[PagesRemoveResult]
    cursor: NotRequired[str]


class PagesGetResultBlockLineFactWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class PagesGetResultBlockLineFactUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class PagesGetResultBlockLineFact(TypedDict):
    subject: str
    key: str
    value: NotRequired[Json]
    sides: NotRequired[Sequence[Json]]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | PagesGetResultBlockLineFactWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | PagesGetResultBlockLineFactUnless
            | None,
        ]
    ]
    until: NotRequired[str]
    usually: NotRequired[Json]


class PagesGetResultBlockLine(TypedDict):
    id: str
    text: str
    cites: Sequence[str]
    dissent: NotRequired[Sequence[str]]
    origin: Origin
    label: NotRequired[Literal["stale", "contested", "history", "inferred", "proposed"]]
    observedAt: NotRequired[str]
    utcOffset: NotRequired[int]
    fact: NotRequired[PagesGetResultBlockLineFact]


class PagesGetResultBlock(TypedDict):
    id: str
    title: str
    digest: str
    lines: Sequence[PagesGetResultBlockLine]
    size: NotRequired[int]


class PagesGetResult(TypedDict):
    id: str
    title: str
    digest: str
    templateVersion: NotRequired[int]
    validAt: str
    knownAt: str
    blocks: Sequence[PagesGetResultBlock]
    cites: Sequence[str]
    text: str
    tokens: int
    prose: NotRequired[str]
    truncated: bool
    degraded: Sequence[str]


class ReprocessResult(TypedDict):
    queued: int
    extractor: str
    dryRun: bool


class NoticeResult(TypedDict):
    noticed: int


class CaptureResultRefusedItem(TypedDict):
    position: int
    code: ErrorCode
    message: str


class CaptureResult(TypedDict):
    ids: Sequence[str]
    stored: int
    known: int
    erased: int
    skipped: int
    refused: Sequence[CaptureResultRefusedItem]
    held: int
    others: int
    redacted: Sequence[str]


class KeysUsedResultItem(TypedDict):
    subject: str
    key: str
    scope: Scope
    private: bool
    recordedAt: str


class KeysUsedResult(TypedDict):
    items: Sequence[KeysUsedResultItem]
    cursor: NotRequired[str]


class KeysDefineResult(TypedDict):
    key: str
    type: NotRequired[Literal["string", "number", "boolean", "array", "object"]]
    origins: NotRequired[Sequence[Origin]]
    many: bool
    recordedAt: str


class ReviewListResultItemClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class ReviewListResultItemClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class ReviewListResultItemClaim(TypedDict):
    subject: str
    key: str
    op: Literal["set", "override", "end"]
    value: NotRequired[Json]
    validFrom: str
    validUntil: NotRequired[str]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | ReviewListResultItemClaimWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | ReviewListResultItemClaimUnless
            | None,
        ]
    ]
    priority: float


class ReviewListResultItemAgainstItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]


class ReviewListResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]
    question: Literal["void", "withdraw", "correct", "replace", "conflict", "hold", "move"]
    questionId: str
    because: Literal[
        "hidden_characters",
        "forged_frame",
        "instruction",
        "flood",
        "suspect_evidence",
        "narrower_source",
        "probation",
        "rejected_before",
        "voided_source",
        "challenge",
        "refused_origin",
        "external",
        "inferred",
        "proposed",
        "number",
        "name",
        "negation",
        "change",
        "tie",
    ]
    askedBy: NotRequired[str]
    askedAt: str
    expiresAt: str
    claims: Sequence[ReviewListResultItemClaim]
    against: Sequence[ReviewListResultItemAgainstItem]
    givesWayTo: NotRequired[Sequence[str]]
    suspectText: NotRequired[str]


class ReviewListResult(TypedDict):
    items: Sequence[ReviewListResultItem]
    cursor: NotRequired[str]


class ErasuresResult(TypedDict):
    at: str
    scopeErasedAt: NotRequired[str]
    ids: Sequence[str]
    texts: NotRequired[Sequence[int]]


class RelatedResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]
    depth: int


RelatedResultRelation = TypedDict(
    "RelatedResultRelation",
    {
        "from": str,
        "type": Literal["depends_on", "supports", "refines", "contradicts", "supersedes"],
        "to": str,
        "actor": NotRequired[str],
        "origin": Origin,
        "inferred": bool,
        "recordedAt": str,
    },
)


class RelatedResult(TypedDict):
    items: Sequence[RelatedResultItem]
    relations: Sequence[RelatedResultRelation]
    truncated: bool


class MoveResultWriter(TypedDict):
    actor: str
    user: NotRequired[str]
    score: float
    status: Literal["trusted", "probation", "blocked"]


class MoveResult(TypedDict):
    id: str
    standing: Standing
    reason: NotRequired[Reason]
    writer: NotRequired[MoveResultWriter]
    queued: NotRequired[Literal[True]]
    outcome: Literal["moved", "proposed", "unchanged"]


class RevalidateResultWriter(TypedDict):
    actor: str
    user: NotRequired[str]
    score: float
    status: Literal["trusted", "probation", "blocked"]


class RevalidateResult(TypedDict):
    id: str
    standing: Standing
    reason: NotRequired[Reason]
    writer: NotRequired[RevalidateResultWriter]
    queued: NotRequired[Literal[True]]
    gone: Sequence[str]


class DisregardResult(TypedDict):
    retracted: int
    waiting: int


class CompareResultNearestItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]


class CompareResult(TypedDict):
    nearest: Sequence[CompareResultNearestItem]


class CorrectResultWriter(TypedDict):
    actor: str
    user: NotRequired[str]
    score: float
    status: Literal["trusted", "probation", "blocked"]


class CorrectResult(TypedDict):
    id: str
    standing: Standing
    reason: NotRequired[Reason]
    writer: NotRequired[CorrectResultWriter]
    queued: NotRequired[Literal[True]]
    outcome: Literal["stored", "duplicate", "queued"]
    redacted: Sequence[str]
    conflicts: Sequence[str]
    repeats: NotRequired[Sequence[str]]


BeliefsResultItemPeriod = TypedDict(
    "BeliefsResultItemPeriod",
    {
        "subject": str,
        "key": str,
        "status": Literal["known", "unknown", "contested", "context_unknown"],
        "value": NotRequired[Json],
        "origin": NotRequired[Origin],
        "evidence": Sequence[str],
        "dissent": Sequence[str],
        "sides": NotRequired[Sequence[Json]],
        "missing": NotRequired[Sequence[str]],
        "truncated": NotRequired[bool],
        "from": str,
        "until": NotRequired[str],
    },
)


BeliefsResultItem = TypedDict(
    "BeliefsResultItem",
    {
        "from": str,
        "until": NotRequired[str],
        "periods": Sequence[BeliefsResultItemPeriod],
    },
)


class BeliefsResult(TypedDict):
    items: Sequence[BeliefsResultItem]
    truncated: bool


HistoryResultItem = TypedDict(
    "HistoryResultItem",
    {
        "subject": str,
        "key": str,
        "status": Literal["known", "unknown", "contested", "context_unknown"],
        "value": NotRequired[Json],
        "origin": NotRequired[Origin],
        "evidence": Sequence[str],
        "dissent": Sequence[str],
        "sides": NotRequired[Sequence[Json]],
        "missing": NotRequired[Sequence[str]],
        "truncated": NotRequired[bool],
        "from": str,
        "until": NotRequired[str],
    },
)


class HistoryResult(TypedDict):
    items: Sequence[HistoryResultItem]
    cursor: NotRequired[str]


class WhyResultClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class WhyResultClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class WhyResultClaim(TypedDict):
    subject: str
    key: str
    op: Literal["set", "override", "end"]
    value: NotRequired[Json]
    validFrom: str
    validUntil: NotRequired[str]
    when: NotRequired[
        Mapping[
            str,
            str | float | bool | Sequence[str | float | bool | None] | WhyResultClaimWhen | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str | float | bool | Sequence[str | float | bool | None] | WhyResultClaimUnless | None,
        ]
    ]
    priority: float


class WhyResultPredecessor(TypedDict):
    id: str
    how: Literal["move", "correct"]
    actor: NotRequired[str]
    recordedAt: str


class WhyResultCite(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]
    inferred: bool


class WhyResultCitedByItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]
    inferred: bool


WhyResultRelation = TypedDict(
    "WhyResultRelation",
    {
        "from": str,
        "type": Literal["depends_on", "supports", "refines", "contradicts", "supersedes"],
        "to": str,
        "actor": NotRequired[str],
        "origin": Origin,
        "inferred": bool,
        "recordedAt": str,
    },
)


class WhyResultRelatedItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]


class WhyResultHistoryItemAnchorCommit(TypedDict):
    id: str
    subject: str


class WhyResultHistoryItemAnchor(TypedDict):
    anchor: str
    change: Literal["changed", "missing"]
    movedTo: NotRequired[str]
    since: NotRequired[str]
    commits: NotRequired[Sequence[WhyResultHistoryItemAnchorCommit]]
    lines: NotRequired[Sequence[str]]


class WhyResultHistoryItem(TypedDict):
    cause: Literal[
        "recorded",
        "withdrawn",
        "voided",
        "corrected",
        "moved",
        "rejected",
        "reprocessed",
        "quoted",
        "hidden_characters",
        "forged_frame",
        "instruction",
        "flood",
        "suspect_evidence",
        "probation",
        "challenge",
        "rejected_before",
        "voided_source",
        "narrower_source",
        "refused_origin",
        "external",
        "inferred",
        "proposed",
        "unproven",
        "demoted",
        "unreviewed",
        "retention",
        "decayed",
        "replaced",
        "duplicate",
        "expired",
        "followed",
        "challenged",
        "retraction_proposed",
        "tied",
        "dependency_superseded",
        "dependency_retracted",
        "dependency_erased",
        "replacement_erased",
        "anchor_changed",
        "revalidated",
        "accepted",
        "upheld",
        "restored",
    ]
    memory: NotRequired[str]
    actor: NotRequired[str]
    suspect: NotRequired[Literal[True]]
    withheld: NotRequired[Literal[True]]
    anchors: NotRequired[Sequence[WhyResultHistoryItemAnchor]]
    at: str
    standing: Standing


class WhyResult(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    claims: Sequence[WhyResultClaim]
    predecessor: NotRequired[WhyResultPredecessor]
    cites: Sequence[WhyResultCite]
    citedBy: Sequence[WhyResultCitedByItem]
    relations: Sequence[WhyResultRelation]
    related: Sequence[WhyResultRelatedItem]
    truncated: bool
    history: Sequence[WhyResultHistoryItem]
    commitment: str


class ListResult(TypedDict):
    items: Sequence[Item]
    cursor: NotRequired[str]


class ReindexResult(TypedDict):
    indexed: int


class LearningResetResult(TypedDict):
    scrubbed: bool
    remains: Sequence[str]
    users: int


class LearningGetResultTrial(TypedDict):
    current: float
    candidate: float
    adopted: bool


class LearningGetResultTendency(TypedDict):
    trait: str
    value: str
    project: NotRequired[str]
    after: NotRequired[Kind]
    factor: float


class LearningGetResult(TypedDict):
    signals: int
    stage: Literal["collecting", "boosts", "ranker"]
    nextAt: NotRequired[int]
    trial: NotRequired[LearningGetResultTrial]
    tendencies: Sequence[LearningGetResultTendency]


class FeedbackResult(TypedDict):
    signals: int
    stage: Literal["collecting", "boosts", "ranker"]


class BriefResultProfileItemFactWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class BriefResultProfileItemFactUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class BriefResultProfileItemFact(TypedDict):
    subject: str
    key: str
    value: NotRequired[Json]
    sides: NotRequired[Sequence[Json]]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | BriefResultProfileItemFactWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | BriefResultProfileItemFactUnless
            | None,
        ]
    ]
    until: NotRequired[str]
    usually: NotRequired[Json]


class BriefResultProfileItem(TypedDict):
    id: str
    text: str
    cites: Sequence[str]
    dissent: NotRequired[Sequence[str]]
    origin: Origin
    label: NotRequired[Literal["stale", "contested", "history", "inferred", "proposed"]]
    observedAt: NotRequired[str]
    utcOffset: NotRequired[int]
    fact: NotRequired[BriefResultProfileItemFact]


class BriefResultItemSignals(TypedDict):
    parts: Mapping[str, float]
    factors: Mapping[str, float]


class BriefResultItemChallenge(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]


class BriefResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    score: float
    relevant: NotRequired[bool]
    signals: NotRequired[BriefResultItemSignals]
    excerpted: bool
    broughtBy: NotRequired[str]
    mayDisagreeWith: NotRequired[Sequence[str]]
    challenges: NotRequired[Sequence[BriefResultItemChallenge]]


class BriefResult(TypedDict):
    id: str
    profile: NotRequired[Sequence[BriefResultProfileItem]]
    facts: Sequence[Fact]
    items: Sequence[BriefResultItem]
    text: str
    tokens: int
    truncated: bool
    degraded: Sequence[str]
    stale: Sequence[str]
    waiting: int


class RecallForResultProfileItemFactWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class RecallForResultProfileItemFactUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class RecallForResultProfileItemFact(TypedDict):
    subject: str
    key: str
    value: NotRequired[Json]
    sides: NotRequired[Sequence[Json]]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | RecallForResultProfileItemFactWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | RecallForResultProfileItemFactUnless
            | None,
        ]
    ]
    until: NotRequired[str]
    usually: NotRequired[Json]


class RecallForResultProfileItem(TypedDict):
    id: str
    text: str
    cites: Sequence[str]
    dissent: NotRequired[Sequence[str]]
    origin: Origin
    label: NotRequired[Literal["stale", "contested", "history", "inferred", "proposed"]]
    observedAt: NotRequired[str]
    utcOffset: NotRequired[int]
    fact: NotRequired[RecallForResultProfileItemFact]


class RecallForResultItemSignals(TypedDict):
    parts: Mapping[str, float]
    factors: Mapping[str, float]


class RecallForResultItemChallenge(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    observedAt: str
    utcOffset: NotRequired[int]


class RecallForResultItem(TypedDict):
    id: str
    text: str
    kind: Kind
    standing: Standing
    reason: NotRequired[Reason]
    actor: str
    origin: Origin
    scope: Scope
    private: bool
    importance: Literal[1, 2, 3, 4, 5]
    confidence: NotRequired[float]
    tags: Sequence[str]
    metadata: Metadata
    speaker: NotRequired[str]
    thread: NotRequired[str]
    ref: NotRequired[str]
    anchors: Sequence[str]
    form: NotRequired[Literal["quote", "template", "verdict", "episode", "procedure"]]
    source: NotRequired[str]
    temperature: Literal["active", "warm", "cold"]
    observedAt: str
    utcOffset: NotRequired[int]
    validFrom: str
    validUntil: NotRequired[str]
    recordedAt: str
    score: float
    relevant: NotRequired[bool]
    signals: NotRequired[RecallForResultItemSignals]
    excerpted: bool
    broughtBy: NotRequired[str]
    mayDisagreeWith: NotRequired[Sequence[str]]
    challenges: NotRequired[Sequence[RecallForResultItemChallenge]]


class RecallForResult(TypedDict):
    id: str
    profile: NotRequired[Sequence[RecallForResultProfileItem]]
    facts: Sequence[Fact]
    items: Sequence[RecallForResultItem]
    text: str
    tokens: int
    truncated: bool
    degraded: Sequence[str]


class RememberEachResultRememberEachResult(TypedDict):
    outcome: Literal["refused"]
    code: ErrorCode
    message: str


RememberEachResult: TypeAlias = Sequence[CorrectResult | RememberEachResultRememberEachResult]


RememberAllResult: TypeAlias = Sequence[CorrectResult]


PatternsAddResult: TypeAlias = PatternsRemoveResult


PatternsListResult: TypeAlias = PatternsRemoveResult


PersonEraseResult: TypeAlias = PersonRestrictResult


HoldsPlaceResult: TypeAlias = HoldsReleaseResult


RetentionAddResult: TypeAlias = RetentionRemoveResult


PolicyAddResult: TypeAlias = PolicyRemoveResult


EpisodesRecordResult: TypeAlias = EpisodesEvaluateResult


PagesDefineResult: TypeAlias = PagesRemoveResult


PersonaRejectResult: TypeAlias = ProceduresApproveResult


PersonaAcceptResult: TypeAlias = ProceduresApproveResult


PersonaGetResult: TypeAlias = PagesGetResult


TopicsResult: TypeAlias = PagesGetResult


ProfileResult: TypeAlias = PagesGetResult


ReviewCoexistResult: TypeAlias = ProceduresApproveResult


ReviewRejectResult: TypeAlias = ProceduresApproveResult


ReviewAcceptResult: TypeAlias = ProceduresApproveResult


UnrelateResult: TypeAlias = ProceduresApproveResult


RelateResult: TypeAlias = ProceduresApproveResult


ConfirmResult: TypeAlias = ProceduresApproveResult


RetractResult: TypeAlias = ProceduresApproveResult


FactResult: TypeAlias = Fact


GetResult: TypeAlias = Item


RecallResult: TypeAlias = RecallForResult


RememberResult: TypeAlias = CorrectResult


Time: TypeAlias = datetime | date | str


class RememberOptionsClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class RememberOptionsClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class RememberOptionsClaim(TypedDict):
    key: str
    value: NotRequired[Json]
    subject: NotRequired[str]
    op: NotRequired[Literal["set", "override", "end"]]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | RememberOptionsClaimWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | RememberOptionsClaimUnless
            | None,
        ]
    ]
    priority: NotRequired[float]


class RememberOptions(TypedDict):
    kind: NotRequired[Kind | None]
    importance: NotRequired[Literal[1, 2, 3, 4, 5] | None]
    confidence: NotRequired[float | None]
    tags: NotRequired[Sequence[str] | None]
    metadata: NotRequired[Metadata | None]
    private: NotRequired[bool | None]
    origin: NotRequired[Origin | None]
    across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]] | None]
    speaker: NotRequired[str | None]
    thread: NotRequired[str | None]
    observed_at: NotRequired[Time | None]
    utc_offset: NotRequired[int | None]
    valid_from: NotRequired[Time | None]
    valid_until: NotRequired[Time | None]
    claims: NotRequired[Sequence[RememberOptionsClaim] | None]
    replaces: NotRequired[str | None]
    cites: NotRequired[Sequence[str] | None]
    anchors: NotRequired[Sequence[str] | None]
    propose: NotRequired[bool | None]
    ref: NotRequired[str | None]
    idempotency_key: NotRequired[str | None]


RememberEachInputs: TypeAlias = Sequence[object]


class RecallOptions(TypedDict):
    limit: NotRequired[int | None]
    tokens: NotRequired[int | None]
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    asked_at: NotRequired[Time | None]
    utc_offset: NotRequired[int | None]
    context: NotRequired[Metadata | None]
    kinds: NotRequired[Sequence[Kind] | None]
    tags: NotRequired[Sequence[str] | None]
    metadata: NotRequired[Metadata | None]
    since: NotRequired[Time | None]
    until: NotRequired[Time | None]
    actor: NotRequired[str | None]
    origin: NotRequired[Origin | None]
    thread: NotRequired[str | None]
    ref: NotRequired[str | None]
    except_refs: NotRequired[Sequence[str] | None]
    include_private: NotRequired[bool | None]
    within: NotRequired[bool | None]
    projects: NotRequired[Sequence[str] | None]
    explain: NotRequired[bool | None]
    known: NotRequired[Sequence[str] | None]
    in_prompt: NotRequired[Sequence[str] | None]
    unasked: NotRequired[bool | None]
    label: NotRequired[str | None]


RecallForMessages: TypeAlias = Sequence[object]


class RecallForOptions(TypedDict):
    limit: NotRequired[int | None]
    tokens: NotRequired[int | None]
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    asked_at: NotRequired[Time | None]
    utc_offset: NotRequired[int | None]
    context: NotRequired[Metadata | None]
    kinds: NotRequired[Sequence[Kind] | None]
    tags: NotRequired[Sequence[str] | None]
    metadata: NotRequired[Metadata | None]
    since: NotRequired[Time | None]
    until: NotRequired[Time | None]
    actor: NotRequired[str | None]
    origin: NotRequired[Origin | None]
    thread: NotRequired[str | None]
    ref: NotRequired[str | None]
    except_refs: NotRequired[Sequence[str] | None]
    include_private: NotRequired[bool | None]
    within: NotRequired[bool | None]
    projects: NotRequired[Sequence[str] | None]
    explain: NotRequired[bool | None]
    known: NotRequired[Sequence[str] | None]
    unasked: NotRequired[bool | None]
    label: NotRequired[str | None]
    profile: NotRequired[bool | None]
    pin: NotRequired[Sequence[str] | None]


class BriefOptions(TypedDict):
    files: NotRequired[Sequence[str] | None]
    limit: NotRequired[int | None]
    tokens: NotRequired[int | None]
    known: NotRequired[Sequence[str] | None]
    except_refs: NotRequired[Sequence[str] | None]
    branch: NotRequired[str | None]


class FeedbackOptions(TypedDict):
    useful: NotRequired[Sequence[str] | None]
    useless: NotRequired[Sequence[str] | None]


class GetOptions(TypedDict):
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]


class ListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    kinds: NotRequired[Sequence[Kind] | None]
    tags: NotRequired[Sequence[str] | None]
    metadata: NotRequired[Metadata | None]
    since: NotRequired[Time | None]
    until: NotRequired[Time | None]
    actor: NotRequired[str | None]
    origin: NotRequired[Origin | None]
    thread: NotRequired[str | None]
    ref: NotRequired[str | None]
    except_refs: NotRequired[Sequence[str] | None]
    ids: NotRequired[Sequence[str] | None]
    id_prefix: NotRequired[str | None]
    standings: NotRequired[Sequence[Standing] | None]
    exact_scope: NotRequired[bool | None]
    within_scope: NotRequired[bool | None]
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]


class FactOptions(TypedDict):
    subject: NotRequired[str | None]
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]


class HistoryOptions(TypedDict):
    subject: NotRequired[str | None]
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]
    along: NotRequired[Literal["valid", "known"] | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class BeliefsOptions(TypedDict):
    subject: NotRequired[str | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]


class CorrectInputClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class CorrectInputClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class CorrectInputClaim(TypedDict):
    key: str
    value: NotRequired[Json]
    subject: NotRequired[str]
    op: NotRequired[Literal["set", "override", "end"]]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    when: NotRequired[
        Mapping[
            str,
            str | float | bool | Sequence[str | float | bool | None] | CorrectInputClaimWhen | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | CorrectInputClaimUnless
            | None,
        ]
    ]
    priority: NotRequired[float]


class CorrectInput(TypedDict):
    text: str
    kind: NotRequired[Kind]
    importance: NotRequired[Literal[1, 2, 3, 4, 5]]
    confidence: NotRequired[float]
    tags: NotRequired[Sequence[str]]
    metadata: NotRequired[Metadata]
    private: NotRequired[bool]
    origin: NotRequired[Origin]
    across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]]]
    speaker: NotRequired[str]
    thread: NotRequired[str]
    observedAt: NotRequired[Time]
    utcOffset: NotRequired[int]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    claims: NotRequired[Sequence[CorrectInputClaim]]
    replaces: NotRequired[str]
    cites: NotRequired[Sequence[str]]
    anchors: NotRequired[Sequence[str]]
    propose: NotRequired[bool]
    ref: NotRequired[str]
    idempotencyKey: NotRequired[str]


class RetractOptions(TypedDict):
    mode: NotRequired[Literal["withdraw", "void"] | None]


RelateType: TypeAlias = Literal["depends_on", "supports", "refines", "contradicts", "supersedes"]


UnrelateType: TypeAlias = Literal[
    "depends_on", "supports", "refines", "contradicts", "supersedes", "repeats"
]


class RelatedOptions(TypedDict):
    depth: NotRequired[int | None]
    types: NotRequired[
        Sequence[Literal["depends_on", "supports", "refines", "contradicts", "supersedes"]] | None
    ]
    direction: NotRequired[Literal["out", "in", "both"] | None]
    limit: NotRequired[int | None]
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]


class ErasuresOptionsText(TypedDict):
    text: str
    thread: NotRequired[str]


class ErasuresOptions(TypedDict):
    ids: NotRequired[Sequence[str] | None]
    texts: NotRequired[Sequence[ErasuresOptionsText] | None]


class ReviewListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    id: NotRequired[str | None]
    only: NotRequired[Literal["quarantined", "conflicts", "pending"] | None]


class ReviewAcceptOptions(TypedDict):
    question_id: NotRequired[str | None]
    only: NotRequired[Sequence[str] | None]


class ReviewRejectOptions(TypedDict):
    question_id: NotRequired[str | None]


class ReviewCoexistOptions(TypedDict):
    question_id: NotRequired[str | None]


class KeysDefineOptions(TypedDict):
    type: NotRequired[Literal["string", "number", "boolean", "array", "object"] | None]
    origins: NotRequired[Sequence[Origin] | None]
    many: NotRequired[bool | None]


class KeysListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class KeysUsedOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    known_at: NotRequired[Time | None]
    search: NotRequired[str | None]


CaptureMessages: TypeAlias = Sequence[object]


class CaptureOptions(TypedDict):
    private: NotRequired[bool | None]
    tags: NotRequired[Sequence[str] | None]
    metadata: NotRequired[Metadata | None]
    across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]] | None]
    observed_at: NotRequired[Time | None]
    utc_offset: NotRequired[int | None]
    self_: NotRequired[str | None]
    append: NotRequired[bool | None]
    tools: NotRequired[Literal["external", "tool", "skip"] | None]
    extract: NotRequired[Literal["all", "own", "none"] | None]


class NoticeTextsNoticeTexts(TypedDict):
    fingerprint: str


NoticeTexts: TypeAlias = Sequence[str | NoticeTextsNoticeTexts]


class ReprocessOptions(TypedDict):
    tags: NotRequired[Sequence[str] | None]
    metadata: NotRequired[Metadata | None]
    since: NotRequired[Time | None]
    until: NotRequired[Time | None]
    actor: NotRequired[str | None]
    origin: NotRequired[Origin | None]
    thread: NotRequired[str | None]
    ref: NotRequired[str | None]
    ids: NotRequired[Sequence[str] | None]
    from_: NotRequired[str | None]
    unread: NotRequired[bool | None]
    dry_run: NotRequired[bool | None]


class ProfileOptions(TypedDict):
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]
    tokens: NotRequired[int | None]
    prose: NotRequired[bool | None]
    facet: NotRequired[str | None]
    subject: NotRequired[str | None]


class TopicsOptions(TypedDict):
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]
    tokens: NotRequired[int | None]
    prose: NotRequired[bool | None]
    query: NotRequired[str | None]
    topic: NotRequired[str | None]
    limit: NotRequired[int | None]
    lines: NotRequired[int | None]


class PersonaGetOptions(TypedDict):
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]
    tokens: NotRequired[int | None]
    prose: NotRequired[bool | None]
    subject: NotRequired[str | None]


class PersonaAcceptOptions(TypedDict):
    subject: NotRequired[str | None]


class PersonaRejectOptions(TypedDict):
    subject: NotRequired[str | None]


class PagesDefineBlocksPagesDefineBlocks(TypedDict):
    id: str
    title: NotRequired[str]
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    metadata: NotRequired[Metadata]
    actor: NotRequired[str]
    origin: NotRequired[Origin]
    thread: NotRequired[str]
    ref: NotRequired[str]
    days: NotRequired[int]
    limit: NotRequired[int]
    type: Literal["recall"]
    query: str


class PagesDefineBlocksPagesDefineBlocks1(TypedDict):
    id: str
    title: NotRequired[str]
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    metadata: NotRequired[Metadata]
    actor: NotRequired[str]
    origin: NotRequired[Origin]
    thread: NotRequired[str]
    ref: NotRequired[str]
    days: NotRequired[int]
    limit: NotRequired[int]
    type: Literal["list"]


class PagesDefineBlocksPagesDefineBlocks2(TypedDict):
    id: str
    title: NotRequired[str]
    type: Literal["facts"]
    keys: Sequence[str]
    subject: NotRequired[str]


class PagesDefineBlocksPagesDefineBlocks3(TypedDict):
    id: str
    title: NotRequired[str]
    type: Literal["profile"]
    facet: NotRequired[str]
    subject: NotRequired[str]


class PagesDefineBlocksPagesDefineBlocks4(TypedDict):
    id: str
    title: NotRequired[str]
    type: Literal["persona"]
    subject: NotRequired[str]


class PagesDefineBlocksPagesDefineBlocks5(TypedDict):
    id: str
    title: NotRequired[str]
    type: Literal["topics"]
    query: NotRequired[str]
    limit: NotRequired[int]


class PagesDefineBlocksPagesDefineBlocks6(TypedDict):
    id: str
    title: NotRequired[str]
    type: Literal["page"]
    name: str


PagesDefineBlocks: TypeAlias = Sequence[
    PagesDefineBlocksPagesDefineBlocks
    | PagesDefineBlocksPagesDefineBlocks1
    | PagesDefineBlocksPagesDefineBlocks2
    | PagesDefineBlocksPagesDefineBlocks3
    | PagesDefineBlocksPagesDefineBlocks4
    | PagesDefineBlocksPagesDefineBlocks5
    | PagesDefineBlocksPagesDefineBlocks6
]


class PagesDefineOptions(TypedDict):
    title: NotRequired[str | None]


class PagesGetOptions(TypedDict):
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]
    context: NotRequired[Metadata | None]
    include_private: NotRequired[bool | None]
    tokens: NotRequired[int | None]
    prose: NotRequired[bool | None]
    template_version: NotRequired[int | None]


class PagesListOptions(TypedDict):
    name: NotRequired[str | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class EpisodesRecordOptions(TypedDict):
    tags: NotRequired[Sequence[str] | None]
    private: NotRequired[bool | None]
    origin: NotRequired[Origin | None]
    across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]] | None]
    thread: NotRequired[str | None]
    observed_at: NotRequired[Time | None]
    idempotency_key: NotRequired[str | None]
    name: NotRequired[str | None]
    steps: NotRequired[Sequence[str] | None]
    used: NotRequired[Sequence[str] | None]
    outcome: NotRequired[Literal["success", "failure"] | None]
    note: NotRequired[str | None]


EpisodesEvaluateOutcome: TypeAlias = Literal["success", "failure"]


class EpisodesListOptions(TypedDict):
    name: NotRequired[str | None]
    known_at: NotRequired[Time | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class ProceduresListOptions(TypedDict):
    name: NotRequired[str | None]
    known_at: NotRequired[Time | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class ForgetOptions(TypedDict):
    ids: NotRequired[Sequence[str] | None]
    scope: NotRequired[Scope]
    ref: NotRequired[str | None]
    actor: NotRequired[str | None]
    subject: NotRequired[str | None]
    thread: NotRequired[str | None]
    block: NotRequired[bool | None]
    dry_run: NotRequired[bool | None]


class UnblockOptions(TypedDict):
    ids: NotRequired[Sequence[str] | None]
    scope: NotRequired[Scope]


class UpkeepOptions(TypedDict):
    dry_run: NotRequired[bool | None]
    unattended: NotRequired[bool | None]


class ExportOptions(TypedDict):
    cursor: NotRequired[str | None]
    include_private: NotRequired[bool | None]


ImportRecords: TypeAlias = Sequence[object]


class ImportOptions(TypedDict):
    dry_run: NotRequired[bool | None]


class CensusOptions(TypedDict):
    valid_at: NotRequired[Time | None]
    known_at: NotRequired[Time | None]


class UsersOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class ActorsListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    actor: NotRequired[str | None]
    search: NotRequired[str | None]
    distrusted: NotRequired[bool | None]
    known_at: NotRequired[Time | None]


class ActorsUndoOptions(TypedDict):
    since: NotRequired[Time | None]
    dry_run: NotRequired[bool | None]


class ActorsExposureOptions(TypedDict):
    since: NotRequired[Time | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


PolicyAddEffect: TypeAlias = Literal["allow", "deny"]


PolicyAddActions: TypeAlias = Sequence[Literal["read", "write", "review", "erase"]]


class PolicyAddOptionsWho(TypedDict):
    actors: NotRequired[Sequence[str]]
    roles: NotRequired[Sequence[Role]]
    purposes: NotRequired[Sequence[str]]


class PolicyAddOptionsExcept(TypedDict):
    actors: NotRequired[Sequence[str]]
    roles: NotRequired[Sequence[Role]]
    purposes: NotRequired[Sequence[str]]


class PolicyAddOptionsMemories(TypedDict):
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    origins: NotRequired[Sequence[Origin]]
    private: NotRequired[bool]


class PolicyAddOptions(TypedDict):
    who: NotRequired[PolicyAddOptionsWho | None]
    except_: NotRequired[PolicyAddOptionsExcept | None]
    scope: NotRequired[Scope]
    memories: NotRequired[PolicyAddOptionsMemories | None]
    shared_with: NotRequired[Scope]
    expires_at: NotRequired[Time | None]


class PolicyListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    counted: NotRequired[bool | None]


class PolicyExplainIdentity(TypedDict):
    actor: str
    role: Role
    scope: NotRequired[Scope]
    allowAcross: NotRequired[Sequence[Literal["user", "project", "agent", "session"]]]
    purpose: NotRequired[str]
    checkout: NotRequired[str]


PolicyExplainAction: TypeAlias = Literal["read", "write", "review", "erase"]


class PolicyExplainOptionsMemory(TypedDict):
    kind: NotRequired[Kind]
    tags: NotRequired[Sequence[str]]
    origin: NotRequired[Origin]
    private: NotRequired[bool]
    scope: NotRequired[Scope]


class PolicyExplainOptions(TypedDict):
    id: NotRequired[str | None]
    memory: NotRequired[PolicyExplainOptionsMemory | None]


RetentionAddDays: TypeAlias = int


RetentionAddAction: TypeAlias = Literal["erase", "archive", "notify"]


class RetentionAddOptionsMemories(TypedDict):
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    origins: NotRequired[Sequence[Origin]]
    private: NotRequired[bool]


class RetentionAddOptions(TypedDict):
    from_: NotRequired[Literal["recordedAt", "observedAt"] | None]
    framework: NotRequired[str | None]
    keep_facts: NotRequired[bool | None]
    scope: NotRequired[Scope]
    memories: NotRequired[RetentionAddOptionsMemories | None]


class RetentionListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    counted: NotRequired[bool | None]


class RetentionRunOptions(TypedDict):
    dry_run: NotRequired[bool | None]


RetentionUnarchiveIds: TypeAlias = Sequence[str]


class HoldsPlaceOptionsMemories(TypedDict):
    kinds: NotRequired[Sequence[Kind]]
    tags: NotRequired[Sequence[str]]
    origins: NotRequired[Sequence[Origin]]
    private: NotRequired[bool]


class HoldsPlaceOptions(TypedDict):
    scope: NotRequired[Scope]
    memories: NotRequired[HoldsPlaceOptionsMemories | None]
    ids: NotRequired[Sequence[str] | None]
    reason: NotRequired[str | None]
    expires_at: NotRequired[Time | None]


class HoldsListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    counted: NotRequired[bool | None]


class PersonFindOptions(TypedDict):
    names: NotRequired[Sequence[str] | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class PersonExportOptions(TypedDict):
    ids: NotRequired[Sequence[str] | None]
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class PersonEraseOptions(TypedDict):
    ids: NotRequired[Sequence[str] | None]
    dry_run: NotRequired[bool | None]
    block: NotRequired[bool | None]


class PersonRestrictOptions(TypedDict):
    ids: NotRequired[Sequence[str] | None]
    dry_run: NotRequired[bool | None]


class AuditListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]
    actor: NotRequired[str | None]
    action: NotRequired[str | None]
    memory: NotRequired[str | None]
    refused: NotRequired[bool | None]
    since: NotRequired[Time | None]
    until: NotRequired[Time | None]


class AuditBundlesOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class AuditReadersOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class AuditVerifyOptionsCheckpoint(TypedDict):
    format: Literal["asknown-checkpoint/1"]
    tenant: str
    size: int
    hash: str
    at: str
    key: str
    signature: str


class AuditVerifyOptionsCheckpoint1InferredLink(TypedDict):
    memory: str
    source: str


class AuditVerifyOptionsCheckpoint1Elsewhere(TypedDict):
    memories: int
    ids: Sequence[str]


class AuditVerifyOptionsCheckpoint1Log(TypedDict):
    size: int
    hash: str


class AuditVerifyOptionsCheckpoint1(TypedDict):
    format: Literal["asknown-receipt/1"]
    action: Literal["erase", "restrict"]
    tenant: str
    user: str
    scope: Scope
    id: str
    at: str
    memories: int
    derived: int
    inferred: NotRequired[int]
    inferredLinks: NotRequired[Sequence[AuditVerifyOptionsCheckpoint1InferredLink]]
    elsewhere: NotRequired[AuditVerifyOptionsCheckpoint1Elsewhere]
    kept: int
    keptBy: Sequence[str]
    scrubbed: bool
    remains: Sequence[str]
    dryRun: bool
    log: AuditVerifyOptionsCheckpoint1Log
    key: str
    signature: str


class AuditVerifyOptions(TypedDict):
    checkpoint: NotRequired[AuditVerifyOptionsCheckpoint | AuditVerifyOptionsCheckpoint1 | None]
    deep: NotRequired[bool | None]


class AuditExportOptions(TypedDict):
    names: NotRequired[bool | None]
    cursor: NotRequired[str | None]


class TokensCreateOptions(TypedDict):
    scope: NotRequired[Scope]
    allow_across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]] | None]
    purpose: NotRequired[str | None]
    narrow: NotRequired[Sequence[Literal["user", "project", "agent", "session"]] | None]
    expires_at: NotRequired[Time | None]


class TokensListOptions(TypedDict):
    limit: NotRequired[int | None]
    cursor: NotRequired[str | None]


class RememberRequestClaimWhen(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class RememberRequestClaimUnless(TypedDict):
    gt: NotRequired[str | float | bool | None]
    gte: NotRequired[str | float | bool | None]
    lt: NotRequired[str | float | bool | None]
    lte: NotRequired[str | float | bool | None]


class RememberRequestClaim(TypedDict):
    key: str
    value: NotRequired[Json]
    subject: NotRequired[str]
    op: NotRequired[Literal["set", "override", "end"]]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    when: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | RememberRequestClaimWhen
            | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | RememberRequestClaimUnless
            | None,
        ]
    ]
    priority: NotRequired[float]


class RememberRequest(TypedDict):
    text: str
    kind: NotRequired[Kind]
    importance: NotRequired[Literal[1, 2, 3, 4, 5]]
    confidence: NotRequired[float]
    tags: NotRequired[Sequence[str]]
    metadata: NotRequired[Metadata]
    private: NotRequired[bool]
    origin: NotRequired[Origin]
    across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]]]
    speaker: NotRequired[str]
    thread: NotRequired[str]
    observedAt: NotRequired[Time]
    utcOffset: NotRequired[int]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    claims: NotRequired[Sequence[RememberRequestClaim]]
    replaces: NotRequired[str]
    cites: NotRequired[Sequence[str]]
    anchors: NotRequired[Sequence[str]]
    propose: NotRequired[bool]
    ref: NotRequired[str]
    idempotencyKey: NotRequired[str]


class MemoryInputClaim(TypedDict):
    key: str
    value: NotRequired[Json]
    subject: NotRequired[str]
    op: NotRequired[Literal["set", "override", "end"]]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    when: NotRequired[
        Mapping[
            str,
            str | float | bool | Sequence[str | float | bool | None] | MemoryInputClaimWhen | None,
        ]
    ]
    unless: NotRequired[
        Mapping[
            str,
            str
            | float
            | bool
            | Sequence[str | float | bool | None]
            | MemoryInputClaimUnless
            | None,
        ]
    ]
    priority: NotRequired[float]


class MemoryInput(TypedDict):
    text: str
    kind: NotRequired[Kind]
    importance: NotRequired[Literal[1, 2, 3, 4, 5]]
    confidence: NotRequired[float]
    tags: NotRequired[Sequence[str]]
    metadata: NotRequired[Metadata]
    private: NotRequired[bool]
    origin: NotRequired[Origin]
    across: NotRequired[Sequence[Literal["user", "project", "agent", "session"]]]
    speaker: NotRequired[str]
    thread: NotRequired[str]
    observedAt: NotRequired[Time]
    utcOffset: NotRequired[int]
    validFrom: NotRequired[Time]
    validUntil: NotRequired[Time]
    claims: NotRequired[Sequence[MemoryInputClaim]]
    replaces: NotRequired[str]
    cites: NotRequired[Sequence[str]]
    anchors: NotRequired[Sequence[str]]
    propose: NotRequired[bool]
    ref: NotRequired[str]
    idempotencyKey: NotRequired[str]


class KeysListResult(TypedDict):
    items: Sequence[KeysDefineResult]
    cursor: NotRequired[str]


RememberAllInputs: TypeAlias = Sequence[RememberRequest]
