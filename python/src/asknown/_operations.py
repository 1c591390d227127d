# Generated from the server's OpenAPI document by python/generate. Do not edit.
"""A method for each operation of the server."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias, Unpack, cast

from asknown import models

Send: TypeAlias = Callable[[str, Mapping[str, object]], object]
AsyncSend: TypeAlias = Callable[[str, Mapping[str, object]], Awaitable[object]]


class LearningOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def get(self) -> models.LearningGetResult:
        """Show what feedback has taught. It takes the role owner."""
        return cast(models.LearningGetResult, self._send("learning.get", {}))

    def reset(self) -> models.LearningResetResult:
        """Erase feedback and what was learned. It takes the role owner."""
        return cast(models.LearningResetResult, self._send("learning.reset", {}))


class ReviewOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def list(self, **options: Unpack[models.ReviewListOptions]) -> models.ReviewListResult:
        """List the review queue. It takes the role owner."""
        return cast(models.ReviewListResult, self._send("review.list", options))

    def accept(
        self, id: str, **options: Unpack[models.ReviewAcceptOptions]
    ) -> models.ReviewAcceptResult:
        """Accept a memory that waits for review. It takes the role owner."""
        return cast(models.ReviewAcceptResult, self._send("review.accept", {**options, "id": id}))

    def reject(
        self, id: str, **options: Unpack[models.ReviewRejectOptions]
    ) -> models.ReviewRejectResult:
        """Reject a memory that waits for review. It takes the role owner."""
        return cast(models.ReviewRejectResult, self._send("review.reject", {**options, "id": id}))

    def coexist(
        self, id: str, **options: Unpack[models.ReviewCoexistOptions]
    ) -> models.ReviewCoexistResult:
        """Keep both sides of a conflict. It takes the role owner."""
        return cast(models.ReviewCoexistResult, self._send("review.coexist", {**options, "id": id}))


class KeysOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def define(
        self, key: str, **options: Unpack[models.KeysDefineOptions]
    ) -> models.KeysDefineResult:
        """Set the rules of a key. It takes the role owner."""
        return cast(models.KeysDefineResult, self._send("keys.define", {**options, "key": key}))

    def list(self, **options: Unpack[models.KeysListOptions]) -> models.KeysListResult:
        """List the definitions of keys. It takes the role owner or agent or reader."""
        return cast(models.KeysListResult, self._send("keys.list", options))

    def used(self, **options: Unpack[models.KeysUsedOptions]) -> models.KeysUsedResult:
        """List the keys on which there are claims. It takes the role owner or agent or reader."""
        return cast(models.KeysUsedResult, self._send("keys.used", options))


class PersonaOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def get(self, **options: Unpack[models.PersonaGetOptions]) -> models.PersonaGetResult:
        """Read lasting preferences, and inferred patterns. It takes the role owner or agent or
        reader."""
        return cast(models.PersonaGetResult, self._send("persona.get", options))

    def accept(
        self, id: str, **options: Unpack[models.PersonaAcceptOptions]
    ) -> models.PersonaAcceptResult:
        """Let an inferred pattern into the persona. It takes the role owner."""
        return cast(models.PersonaAcceptResult, self._send("persona.accept", {**options, "id": id}))

    def reject(
        self, id: str, **options: Unpack[models.PersonaRejectOptions]
    ) -> models.PersonaRejectResult:
        """Keep an inferred pattern out of the persona. It takes the role owner."""
        return cast(models.PersonaRejectResult, self._send("persona.reject", {**options, "id": id}))


class PagesOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def define(
        self,
        name: str,
        blocks: models.PagesDefineBlocks,
        **options: Unpack[models.PagesDefineOptions],
    ) -> models.PagesDefineResult:
        """Set a page's template, as its next version. It takes the role owner."""
        return cast(
            models.PagesDefineResult,
            self._send("pages.define", {**options, "name": name, "blocks": blocks}),
        )

    def get(self, name: str, **options: Unpack[models.PagesGetOptions]) -> models.PagesGetResult:
        """Read a page. It takes the role owner or agent or reader."""
        return cast(models.PagesGetResult, self._send("pages.get", {**options, "name": name}))

    def list(self, **options: Unpack[models.PagesListOptions]) -> models.PagesListResult:
        """List the templates of pages. It takes the role owner or agent or reader."""
        return cast(models.PagesListResult, self._send("pages.list", options))

    def remove(self, name: str) -> models.PagesRemoveResult:
        """Withdraw a page's template. It takes the role owner."""
        return cast(models.PagesRemoveResult, self._send("pages.remove", {"name": name}))


class EpisodesOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def record(
        self, task: str, **options: Unpack[models.EpisodesRecordOptions]
    ) -> models.EpisodesRecordResult:
        """Save how a task was done, and how that went. It takes the role owner or agent."""
        return cast(
            models.EpisodesRecordResult, self._send("episodes.record", {**options, "task": task})
        )

    def evaluate(
        self, id: str, outcome: models.EpisodesEvaluateOutcome
    ) -> models.EpisodesEvaluateResult:
        """Give an episode's outcome. It takes the role owner or agent."""
        return cast(
            models.EpisodesEvaluateResult,
            self._send("episodes.evaluate", {"id": id, "outcome": outcome}),
        )

    def list(self, **options: Unpack[models.EpisodesListOptions]) -> models.EpisodesListResult:
        """List episodes, newest first. It takes the role owner or agent or reader."""
        return cast(models.EpisodesListResult, self._send("episodes.list", options))


class ProceduresOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def list(self, **options: Unpack[models.ProceduresListOptions]) -> models.ProceduresListResult:
        """List procedures with their track records. It takes the role owner or agent or reader."""
        return cast(models.ProceduresListResult, self._send("procedures.list", options))

    def approve(self, id: str) -> models.ProceduresApproveResult:
        """Promote a procedure that has proved itself. It takes the role owner."""
        return cast(models.ProceduresApproveResult, self._send("procedures.approve", {"id": id}))


class ActorsOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def list(self, **options: Unpack[models.ActorsListOptions]) -> models.ActorsListResult:
        """List the writers with their trust. It takes the role owner or auditor."""
        return cast(models.ActorsListResult, self._send("actors.list", options))

    def undo(
        self, actor: str, **options: Unpack[models.ActorsUndoOptions]
    ) -> models.ActorsUndoResult:
        """Undo the changes of an actor. It takes the role owner."""
        return cast(models.ActorsUndoResult, self._send("actors.undo", {**options, "actor": actor}))

    def exposure(
        self, actor: str, **options: Unpack[models.ActorsExposureOptions]
    ) -> models.ActorsExposureResult:
        """List who was shown the memories of an actor, or what cites them. It takes the role
        owner or auditor."""
        return cast(
            models.ActorsExposureResult, self._send("actors.exposure", {**options, "actor": actor})
        )

    def reset(self, actor: str) -> models.ActorsResetResult:
        """Give an actor the trust of a new writer. It takes the role owner."""
        return cast(models.ActorsResetResult, self._send("actors.reset", {"actor": actor}))


class PolicyOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def add(
        self,
        name: str,
        effect: models.PolicyAddEffect,
        actions: models.PolicyAddActions,
        **options: Unpack[models.PolicyAddOptions],
    ) -> models.PolicyAddResult:
        """Make an access rule. It takes the role owner."""
        return cast(
            models.PolicyAddResult,
            self._send(
                "policy.add", {**options, "name": name, "effect": effect, "actions": actions}
            ),
        )

    def list(self, **options: Unpack[models.PolicyListOptions]) -> models.PolicyListResult:
        """List the access rules. It takes the role owner or auditor."""
        return cast(models.PolicyListResult, self._send("policy.list", options))

    def remove(self, name: str) -> models.PolicyRemoveResult:
        """End one access rule. It takes the role owner."""
        return cast(models.PolicyRemoveResult, self._send("policy.remove", {"name": name}))

    def explain(
        self,
        identity: models.PolicyExplainIdentity,
        action: models.PolicyExplainAction,
        **options: Unpack[models.PolicyExplainOptions],
    ) -> models.PolicyExplainResult:
        """Say whether a request would be allowed, and why. It takes the role owner or auditor."""
        return cast(
            models.PolicyExplainResult,
            self._send("policy.explain", {**options, "identity": identity, "action": action}),
        )


class RetentionOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def add(
        self,
        name: str,
        days: models.RetentionAddDays,
        action: models.RetentionAddAction,
        **options: Unpack[models.RetentionAddOptions],
    ) -> models.RetentionAddResult:
        """Make a retention rule. It takes the role owner."""
        return cast(
            models.RetentionAddResult,
            self._send("retention.add", {**options, "name": name, "days": days, "action": action}),
        )

    def list(self, **options: Unpack[models.RetentionListOptions]) -> models.RetentionListResult:
        """List the retention rules. It takes the role owner or auditor."""
        return cast(models.RetentionListResult, self._send("retention.list", options))

    def remove(self, name: str) -> models.RetentionRemoveResult:
        """End one retention rule. It takes the role owner."""
        return cast(models.RetentionRemoveResult, self._send("retention.remove", {"name": name}))

    def run(self, **options: Unpack[models.RetentionRunOptions]) -> models.RetentionRunResult:
        """Apply the retention rules. It takes the role owner."""
        return cast(models.RetentionRunResult, self._send("retention.run", options))

    def unarchive(self, ids: models.RetentionUnarchiveIds) -> models.RetentionUnarchiveResult:
        """Bring archived memories back. It takes the role owner."""
        return cast(
            models.RetentionUnarchiveResult, self._send("retention.unarchive", {"ids": ids})
        )


class HoldsOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def place(
        self, name: str, **options: Unpack[models.HoldsPlaceOptions]
    ) -> models.HoldsPlaceResult:
        """Place a legal hold. It takes the role owner."""
        return cast(models.HoldsPlaceResult, self._send("holds.place", {**options, "name": name}))

    def list(self, **options: Unpack[models.HoldsListOptions]) -> models.HoldsListResult:
        """List the legal holds. It takes the role owner or auditor."""
        return cast(models.HoldsListResult, self._send("holds.list", options))

    def release(self, name: str) -> models.HoldsReleaseResult:
        """End one legal hold. It takes the role owner."""
        return cast(models.HoldsReleaseResult, self._send("holds.release", {"name": name}))


class PersonOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def find(
        self, user: str, **options: Unpack[models.PersonFindOptions]
    ) -> models.PersonFindResult:
        """Find the memories of and about a person. It takes the role owner."""
        return cast(models.PersonFindResult, self._send("person.find", {**options, "user": user}))

    def export(
        self, user: str, **options: Unpack[models.PersonExportOptions]
    ) -> models.PersonExportResult:
        """Export the memories of a person. It takes the role owner."""
        return cast(
            models.PersonExportResult, self._send("person.export", {**options, "user": user})
        )

    def erase(
        self, user: str, **options: Unpack[models.PersonEraseOptions]
    ) -> models.PersonEraseResult:
        """Erase the memories of a person, with a receipt. It takes the role owner."""
        return cast(models.PersonEraseResult, self._send("person.erase", {**options, "user": user}))

    def restrict(
        self, user: str, **options: Unpack[models.PersonRestrictOptions]
    ) -> models.PersonRestrictResult:
        """Keep the memories of a person from being used. It takes the role owner."""
        return cast(
            models.PersonRestrictResult, self._send("person.restrict", {**options, "user": user})
        )

    def unrestrict(self, user: str) -> models.PersonUnrestrictResult:
        """End a restriction. It takes the role owner."""
        return cast(models.PersonUnrestrictResult, self._send("person.unrestrict", {"user": user}))


class AuditOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def list(self, **options: Unpack[models.AuditListOptions]) -> models.AuditListResult:
        """List events, newest first. It takes the role owner or auditor."""
        return cast(models.AuditListResult, self._send("audit.list", options))

    def bundles(
        self, id_or_label: str, **options: Unpack[models.AuditBundlesOptions]
    ) -> models.AuditBundlesResult:
        """Show what an earlier recall returned. It takes the role owner."""
        return cast(
            models.AuditBundlesResult,
            self._send("audit.bundles", {**options, "id_or_label": id_or_label}),
        )

    def readers(
        self, id: str, **options: Unpack[models.AuditReadersOptions]
    ) -> models.AuditReadersResult:
        """List who was shown a memory. It takes the role owner or auditor."""
        return cast(models.AuditReadersResult, self._send("audit.readers", {**options, "id": id}))

    def verify(self, **options: Unpack[models.AuditVerifyOptions]) -> models.AuditVerifyResult:
        """Check the audit chain. It takes the role owner or auditor."""
        return cast(models.AuditVerifyResult, self._send("audit.verify", options))

    def checkpoint(self) -> models.AuditCheckpointResult:
        """Sign a checkpoint of the audit log. It takes the role owner or auditor."""
        return cast(models.AuditCheckpointResult, self._send("audit.checkpoint", {}))

    def export(self, **options: Unpack[models.AuditExportOptions]) -> models.AuditExportResult:
        """Export the audit log. It takes the role owner or auditor of the whole tenant."""
        return cast(models.AuditExportResult, self._send("audit.export", options))

    def adopt(self) -> models.AuditAdoptResult:
        """Replace a lost audit log with this log. It takes the role owner of the whole tenant."""
        return cast(models.AuditAdoptResult, self._send("audit.adopt", {}))


class TokensOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def create(
        self, actor: str, role: models.Role, **options: Unpack[models.TokensCreateOptions]
    ) -> models.TokensCreateResult:
        """Make a token. It takes the role owner of the whole tenant."""
        return cast(
            models.TokensCreateResult,
            self._send("tokens.create", {**options, "actor": actor, "role": role}),
        )

    def list(self, **options: Unpack[models.TokensListOptions]) -> models.TokensListResult:
        """List the tokens that are not revoked. It takes the role owner or auditor of the whole
        tenant."""
        return cast(models.TokensListResult, self._send("tokens.list", options))

    def revoke(self, id: str) -> models.TokensRevokeResult:
        """Revoke a token. It takes the role owner of the whole tenant."""
        return cast(models.TokensRevokeResult, self._send("tokens.revoke", {"id": id}))


class PatternsOperations:
    def __init__(self, send: Send) -> None:
        self._send = send

    def list(self) -> models.PatternsListResult:
        """List the patterns of secrets. It takes the role owner of the whole tenant."""
        return cast(models.PatternsListResult, self._send("patterns.list", {}))

    def add(self, kind: str, pattern: str) -> models.PatternsAddResult:
        """Redact the matches of a pattern from later writes. It takes the role owner of the
        whole tenant."""
        return cast(
            models.PatternsAddResult, self._send("patterns.add", {"kind": kind, "pattern": pattern})
        )

    def remove(self, kind: str) -> models.PatternsRemoveResult:
        """Remove a pattern. It takes the role owner of the whole tenant."""
        return cast(models.PatternsRemoveResult, self._send("patterns.remove", {"kind": kind}))


class Operations(ABC):
    @abstractmethod
    def _send(self, operation: str, fields: Mapping[str, object]) -> object: ...
    def remember(
        self, text: str, **options: Unpack[models.RememberOptions]
    ) -> models.RememberResult:
        """Save a memory. It takes the role owner or agent."""
        return cast(models.RememberResult, self._send("remember", {**options, "text": text}))

    def remember_all(self, inputs: models.RememberAllInputs) -> models.RememberAllResult:
        """Save many memories, all or none. It takes the role owner or agent."""
        return cast(models.RememberAllResult, self._send("rememberAll", {"inputs": inputs}))

    def remember_each(self, inputs: models.RememberEachInputs) -> models.RememberEachResult:
        """Save many memories, and report each that is refused. It takes the role owner or agent."""
        return cast(models.RememberEachResult, self._send("rememberEach", {"inputs": inputs}))

    def recall(self, query: str, **options: Unpack[models.RecallOptions]) -> models.RecallResult:
        """Find the memories that match a query. It takes the role owner or agent or reader."""
        return cast(models.RecallResult, self._send("recall", {**options, "query": query}))

    def recall_for(
        self, messages: models.RecallForMessages, **options: Unpack[models.RecallForOptions]
    ) -> models.RecallForResult:
        """Find what the next call of a model should know. It takes the role owner or agent or
        reader."""
        return cast(
            models.RecallForResult, self._send("recallFor", {**options, "messages": messages})
        )

    def brief(self, **options: Unpack[models.BriefOptions]) -> models.BriefResult:
        """Find what to know before a task. It takes the role owner or agent or reader."""
        return cast(models.BriefResult, self._send("brief", options))

    def feedback(
        self, bundle: str, **options: Unpack[models.FeedbackOptions]
    ) -> models.FeedbackResult:
        """Say which memories of a bundle helped. It takes the role owner or agent."""
        return cast(models.FeedbackResult, self._send("feedback", {**options, "bundle": bundle}))

    def reindex(self) -> models.ReindexResult:
        """Rebuild the index. It takes the role owner."""
        return cast(models.ReindexResult, self._send("reindex", {}))

    def get(self, id: str, **options: Unpack[models.GetOptions]) -> models.GetResult:
        """Read a memory. It takes the role owner or agent or reader."""
        return cast(models.GetResult, self._send("get", {**options, "id": id}))

    def list(self, **options: Unpack[models.ListOptions]) -> models.ListResult:
        """List memories, newest first. It takes the role owner or agent or reader."""
        return cast(models.ListResult, self._send("list", options))

    def why(self, id: str) -> models.WhyResult:
        """Read a memory with its evidence and history. It takes the role owner or agent or
        reader."""
        return cast(models.WhyResult, self._send("why", {"id": id}))

    def fact(self, key: str, **options: Unpack[models.FactOptions]) -> models.FactResult:
        """Resolve a fact from the claims on its key. It takes the role owner or agent or reader."""
        return cast(models.FactResult, self._send("fact", {**options, "key": key}))

    def history(self, key: str, **options: Unpack[models.HistoryOptions]) -> models.HistoryResult:
        """List the periods of a fact. It takes the role owner or agent or reader."""
        return cast(models.HistoryResult, self._send("history", {**options, "key": key}))

    def beliefs(self, key: str, **options: Unpack[models.BeliefsOptions]) -> models.BeliefsResult:
        """Read a fact by valid time and known time. It takes the role owner or agent or reader."""
        return cast(models.BeliefsResult, self._send("beliefs", {**options, "key": key}))

    def correct(self, id: str, input: models.CorrectInput) -> models.CorrectResult:
        """Void a memory, and save what is right. It takes the role owner or agent."""
        return cast(models.CorrectResult, self._send("correct", {"id": id, "input": input}))

    def compare(self, id: str) -> models.CompareResult:
        """Find the earlier memories that a new one may overturn. It takes the role owner or
        agent."""
        return cast(models.CompareResult, self._send("compare", {"id": id}))

    def retract(self, id: str, **options: Unpack[models.RetractOptions]) -> models.RetractResult:
        """Retract a memory. It takes the role owner or agent."""
        return cast(models.RetractResult, self._send("retract", {**options, "id": id}))

    def disregard(self, subject: str) -> models.DisregardResult:
        """Retract what a user has said on a subject. It takes the role owner or agent."""
        return cast(models.DisregardResult, self._send("disregard", {"subject": subject}))

    def confirm(self, id: str) -> models.ConfirmResult:
        """Vouch for a memory. It takes the role owner."""
        return cast(models.ConfirmResult, self._send("confirm", {"id": id}))

    def revalidate(self, id: str) -> models.RevalidateResult:
        """Confirm that a stale memory still holds for the current code. It takes the role owner
        or agent."""
        return cast(models.RevalidateResult, self._send("revalidate", {"id": id}))

    def move(self, id: str, scope: models.Scope) -> models.MoveResult:
        """Put a memory in another scope. It takes the role owner or agent."""
        return cast(models.MoveResult, self._send("move", {"id": id, "scope": scope}))

    def relate(self, from_: str, type: models.RelateType, to: str) -> models.RelateResult:
        """Relate two memories. It takes the role owner or agent."""
        return cast(
            models.RelateResult, self._send("relate", {"from_": from_, "type": type, "to": to})
        )

    def unrelate(self, from_: str, type: models.UnrelateType, to: str) -> models.UnrelateResult:
        """End a relation. It takes the role owner or agent."""
        return cast(
            models.UnrelateResult, self._send("unrelate", {"from_": from_, "type": type, "to": to})
        )

    def related(self, id: str, **options: Unpack[models.RelatedOptions]) -> models.RelatedResult:
        """Follow relations from a memory. It takes the role owner or agent or reader."""
        return cast(models.RelatedResult, self._send("related", {**options, "id": id}))

    def erasures(self, **options: Unpack[models.ErasuresOptions]) -> models.ErasuresResult:
        """Find out what has been erased. It takes the role owner or agent or reader."""
        return cast(models.ErasuresResult, self._send("erasures", options))

    def capture(
        self,
        messages: models.CaptureMessages,
        thread: str,
        **options: Unpack[models.CaptureOptions],
    ) -> models.CaptureResult:
        """Save the new turns of a conversation, for facts to be extracted. It takes the role
        owner or agent."""
        return cast(
            models.CaptureResult,
            self._send("capture", {**options, "messages": messages, "thread": thread}),
        )

    def notice(self, texts: models.NoticeTexts) -> models.NoticeResult:
        """Say that the agent is reading texts from outside, so that its copies of them are
        external. It takes the role owner or agent or reader."""
        return cast(models.NoticeResult, self._send("notice", {"texts": texts}))

    def reprocess(self, **options: Unpack[models.ReprocessOptions]) -> models.ReprocessResult:
        """Extract facts from turns again. It takes the role owner."""
        return cast(models.ReprocessResult, self._send("reprocess", options))

    def profile(self, **options: Unpack[models.ProfileOptions]) -> models.ProfileResult:
        """Read a subject's facts and lasting statements, by facet. It takes the role owner or
        agent or reader."""
        return cast(models.ProfileResult, self._send("profile", options))

    def topics(self, **options: Unpack[models.TopicsOptions]) -> models.TopicsResult:
        """Read the memories in clusters, each with a label. It takes the role owner or agent or
        reader."""
        return cast(models.TopicsResult, self._send("topics", options))

    def forget(self, **options: Unpack[models.ForgetOptions]) -> models.ForgetResult:
        """Erase memories, and all that cites them. It takes the role owner."""
        return cast(models.ForgetResult, self._send("forget", options))

    def unblock(self, **options: Unpack[models.UnblockOptions]) -> models.UnblockResult:
        """Let erased text be saved again. It takes the role owner."""
        return cast(models.UnblockResult, self._send("unblock", options))

    def doctor(self) -> models.DoctorResult:
        """Check the store. It takes the role owner or auditor."""
        return cast(models.DoctorResult, self._send("doctor", {}))

    def upkeep(self, **options: Unpack[models.UpkeepOptions]) -> models.UpkeepResult:
        """Verify the log, and apply retention and decay. It takes the role owner."""
        return cast(models.UpkeepResult, self._send("upkeep", options))

    def export(self, **options: Unpack[models.ExportOptions]) -> models.ExportResult:
        """Export memories with their history. It takes the role owner."""
        return cast(models.ExportResult, self._send("export", options))

    def import_(
        self, records: models.ImportRecords, **options: Unpack[models.ImportOptions]
    ) -> models.ImportResult:
        """Import the records of an export. It takes the role owner."""
        return cast(models.ImportResult, self._send("import", {**options, "records": records}))

    def posture(self) -> models.PostureResult:
        """Report facts for a legal review. It takes the role owner or auditor of the whole
        tenant."""
        return cast(models.PostureResult, self._send("posture", {}))

    def census(self, **options: Unpack[models.CensusOptions]) -> models.CensusResult:
        """Count the memories within the scope. It takes the role owner or auditor."""
        return cast(models.CensusResult, self._send("census", options))

    def users(self, **options: Unpack[models.UsersOptions]) -> models.UsersResult:
        """List the users, newest first. It takes the role owner or auditor."""
        return cast(models.UsersResult, self._send("users", options))

    def identity(self) -> models.Identity:
        """Who the credential stands for."""
        return cast(models.Identity, self._send("identity", {}))

    @property
    def learning(self) -> LearningOperations:
        return LearningOperations(self._send)

    @property
    def review(self) -> ReviewOperations:
        return ReviewOperations(self._send)

    @property
    def keys(self) -> KeysOperations:
        return KeysOperations(self._send)

    @property
    def persona(self) -> PersonaOperations:
        return PersonaOperations(self._send)

    @property
    def pages(self) -> PagesOperations:
        return PagesOperations(self._send)

    @property
    def episodes(self) -> EpisodesOperations:
        return EpisodesOperations(self._send)

    @property
    def procedures(self) -> ProceduresOperations:
        return ProceduresOperations(self._send)

    @property
    def actors(self) -> ActorsOperations:
        return ActorsOperations(self._send)

    @property
    def policy(self) -> PolicyOperations:
        return PolicyOperations(self._send)

    @property
    def retention(self) -> RetentionOperations:
        return RetentionOperations(self._send)

    @property
    def holds(self) -> HoldsOperations:
        return HoldsOperations(self._send)

    @property
    def person(self) -> PersonOperations:
        return PersonOperations(self._send)

    @property
    def audit(self) -> AuditOperations:
        return AuditOperations(self._send)

    @property
    def tokens(self) -> TokensOperations:
        return TokensOperations(self._send)

    @property
    def patterns(self) -> PatternsOperations:
        return PatternsOperations(self._send)


class AsyncLearningOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def get(self) -> models.LearningGetResult:
        """Show what feedback has taught. It takes the role owner."""
        return cast(models.LearningGetResult, await self._send("learning.get", {}))

    async def reset(self) -> models.LearningResetResult:
        """Erase feedback and what was learned. It takes the role owner."""
        return cast(models.LearningResetResult, await self._send("learning.reset", {}))


class AsyncReviewOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def list(self, **options: Unpack[models.ReviewListOptions]) -> models.ReviewListResult:
        """List the review queue. It takes the role owner."""
        return cast(models.ReviewListResult, await self._send("review.list", options))

    async def accept(
        self, id: str, **options: Unpack[models.ReviewAcceptOptions]
    ) -> models.ReviewAcceptResult:
        """Accept a memory that waits for review. It takes the role owner."""
        return cast(
            models.ReviewAcceptResult, await self._send("review.accept", {**options, "id": id})
        )

    async def reject(
        self, id: str, **options: Unpack[models.ReviewRejectOptions]
    ) -> models.ReviewRejectResult:
        """Reject a memory that waits for review. It takes the role owner."""
        return cast(
            models.ReviewRejectResult, await self._send("review.reject", {**options, "id": id})
        )

    async def coexist(
        self, id: str, **options: Unpack[models.ReviewCoexistOptions]
    ) -> models.ReviewCoexistResult:
        """Keep both sides of a conflict. It takes the role owner."""
        return cast(
            models.ReviewCoexistResult, await self._send("review.coexist", {**options, "id": id})
        )


class AsyncKeysOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def define(
        self, key: str, **options: Unpack[models.KeysDefineOptions]
    ) -> models.KeysDefineResult:
        """Set the rules of a key. It takes the role owner."""
        return cast(
            models.KeysDefineResult, await self._send("keys.define", {**options, "key": key})
        )

    async def list(self, **options: Unpack[models.KeysListOptions]) -> models.KeysListResult:
        """List the definitions of keys. It takes the role owner or agent or reader."""
        return cast(models.KeysListResult, await self._send("keys.list", options))

    async def used(self, **options: Unpack[models.KeysUsedOptions]) -> models.KeysUsedResult:
        """List the keys on which there are claims. It takes the role owner or agent or reader."""
        return cast(models.KeysUsedResult, await self._send("keys.used", options))


class AsyncPersonaOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def get(self, **options: Unpack[models.PersonaGetOptions]) -> models.PersonaGetResult:
        """Read lasting preferences, and inferred patterns. It takes the role owner or agent or
        reader."""
        return cast(models.PersonaGetResult, await self._send("persona.get", options))

    async def accept(
        self, id: str, **options: Unpack[models.PersonaAcceptOptions]
    ) -> models.PersonaAcceptResult:
        """Let an inferred pattern into the persona. It takes the role owner."""
        return cast(
            models.PersonaAcceptResult, await self._send("persona.accept", {**options, "id": id})
        )

    async def reject(
        self, id: str, **options: Unpack[models.PersonaRejectOptions]
    ) -> models.PersonaRejectResult:
        """Keep an inferred pattern out of the persona. It takes the role owner."""
        return cast(
            models.PersonaRejectResult, await self._send("persona.reject", {**options, "id": id})
        )


class AsyncPagesOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def define(
        self,
        name: str,
        blocks: models.PagesDefineBlocks,
        **options: Unpack[models.PagesDefineOptions],
    ) -> models.PagesDefineResult:
        """Set a page's template, as its next version. It takes the role owner."""
        return cast(
            models.PagesDefineResult,
            await self._send("pages.define", {**options, "name": name, "blocks": blocks}),
        )

    async def get(
        self, name: str, **options: Unpack[models.PagesGetOptions]
    ) -> models.PagesGetResult:
        """Read a page. It takes the role owner or agent or reader."""
        return cast(models.PagesGetResult, await self._send("pages.get", {**options, "name": name}))

    async def list(self, **options: Unpack[models.PagesListOptions]) -> models.PagesListResult:
        """List the templates of pages. It takes the role owner or agent or reader."""
        return cast(models.PagesListResult, await self._send("pages.list", options))

    async def remove(self, name: str) -> models.PagesRemoveResult:
        """Withdraw a page's template. It takes the role owner."""
        return cast(models.PagesRemoveResult, await self._send("pages.remove", {"name": name}))


class AsyncEpisodesOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def record(
        self, task: str, **options: Unpack[models.EpisodesRecordOptions]
    ) -> models.EpisodesRecordResult:
        """Save how a task was done, and how that went. It takes the role owner or agent."""
        return cast(
            models.EpisodesRecordResult,
            await self._send("episodes.record", {**options, "task": task}),
        )

    async def evaluate(
        self, id: str, outcome: models.EpisodesEvaluateOutcome
    ) -> models.EpisodesEvaluateResult:
        """Give an episode's outcome. It takes the role owner or agent."""
        return cast(
            models.EpisodesEvaluateResult,
            await self._send("episodes.evaluate", {"id": id, "outcome": outcome}),
        )

    async def list(
        self, **options: Unpack[models.EpisodesListOptions]
    ) -> models.EpisodesListResult:
        """List episodes, newest first. It takes the role owner or agent or reader."""
        return cast(models.EpisodesListResult, await self._send("episodes.list", options))


class AsyncProceduresOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def list(
        self, **options: Unpack[models.ProceduresListOptions]
    ) -> models.ProceduresListResult:
        """List procedures with their track records. It takes the role owner or agent or reader."""
        return cast(models.ProceduresListResult, await self._send("procedures.list", options))

    async def approve(self, id: str) -> models.ProceduresApproveResult:
        """Promote a procedure that has proved itself. It takes the role owner."""
        return cast(
            models.ProceduresApproveResult, await self._send("procedures.approve", {"id": id})
        )


class AsyncActorsOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def list(self, **options: Unpack[models.ActorsListOptions]) -> models.ActorsListResult:
        """List the writers with their trust. It takes the role owner or auditor."""
        return cast(models.ActorsListResult, await self._send("actors.list", options))

    async def undo(
        self, actor: str, **options: Unpack[models.ActorsUndoOptions]
    ) -> models.ActorsUndoResult:
        """Undo the changes of an actor. It takes the role owner."""
        return cast(
            models.ActorsUndoResult, await self._send("actors.undo", {**options, "actor": actor})
        )

    async def exposure(
        self, actor: str, **options: Unpack[models.ActorsExposureOptions]
    ) -> models.ActorsExposureResult:
        """List who was shown the memories of an actor, or what cites them. It takes the role
        owner or auditor."""
        return cast(
            models.ActorsExposureResult,
            await self._send("actors.exposure", {**options, "actor": actor}),
        )

    async def reset(self, actor: str) -> models.ActorsResetResult:
        """Give an actor the trust of a new writer. It takes the role owner."""
        return cast(models.ActorsResetResult, await self._send("actors.reset", {"actor": actor}))


class AsyncPolicyOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def add(
        self,
        name: str,
        effect: models.PolicyAddEffect,
        actions: models.PolicyAddActions,
        **options: Unpack[models.PolicyAddOptions],
    ) -> models.PolicyAddResult:
        """Make an access rule. It takes the role owner."""
        return cast(
            models.PolicyAddResult,
            await self._send(
                "policy.add", {**options, "name": name, "effect": effect, "actions": actions}
            ),
        )

    async def list(self, **options: Unpack[models.PolicyListOptions]) -> models.PolicyListResult:
        """List the access rules. It takes the role owner or auditor."""
        return cast(models.PolicyListResult, await self._send("policy.list", options))

    async def remove(self, name: str) -> models.PolicyRemoveResult:
        """End one access rule. It takes the role owner."""
        return cast(models.PolicyRemoveResult, await self._send("policy.remove", {"name": name}))

    async def explain(
        self,
        identity: models.PolicyExplainIdentity,
        action: models.PolicyExplainAction,
        **options: Unpack[models.PolicyExplainOptions],
    ) -> models.PolicyExplainResult:
        """Say whether a request would be allowed, and why. It takes the role owner or auditor."""
        return cast(
            models.PolicyExplainResult,
            await self._send("policy.explain", {**options, "identity": identity, "action": action}),
        )


class AsyncRetentionOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def add(
        self,
        name: str,
        days: models.RetentionAddDays,
        action: models.RetentionAddAction,
        **options: Unpack[models.RetentionAddOptions],
    ) -> models.RetentionAddResult:
        """Make a retention rule. It takes the role owner."""
        return cast(
            models.RetentionAddResult,
            await self._send(
                "retention.add", {**options, "name": name, "days": days, "action": action}
            ),
        )

    async def list(
        self, **options: Unpack[models.RetentionListOptions]
    ) -> models.RetentionListResult:
        """List the retention rules. It takes the role owner or auditor."""
        return cast(models.RetentionListResult, await self._send("retention.list", options))

    async def remove(self, name: str) -> models.RetentionRemoveResult:
        """End one retention rule. It takes the role owner."""
        return cast(
            models.RetentionRemoveResult, await self._send("retention.remove", {"name": name})
        )

    async def run(self, **options: Unpack[models.RetentionRunOptions]) -> models.RetentionRunResult:
        """Apply the retention rules. It takes the role owner."""
        return cast(models.RetentionRunResult, await self._send("retention.run", options))

    async def unarchive(self, ids: models.RetentionUnarchiveIds) -> models.RetentionUnarchiveResult:
        """Bring archived memories back. It takes the role owner."""
        return cast(
            models.RetentionUnarchiveResult, await self._send("retention.unarchive", {"ids": ids})
        )


class AsyncHoldsOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def place(
        self, name: str, **options: Unpack[models.HoldsPlaceOptions]
    ) -> models.HoldsPlaceResult:
        """Place a legal hold. It takes the role owner."""
        return cast(
            models.HoldsPlaceResult, await self._send("holds.place", {**options, "name": name})
        )

    async def list(self, **options: Unpack[models.HoldsListOptions]) -> models.HoldsListResult:
        """List the legal holds. It takes the role owner or auditor."""
        return cast(models.HoldsListResult, await self._send("holds.list", options))

    async def release(self, name: str) -> models.HoldsReleaseResult:
        """End one legal hold. It takes the role owner."""
        return cast(models.HoldsReleaseResult, await self._send("holds.release", {"name": name}))


class AsyncPersonOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def find(
        self, user: str, **options: Unpack[models.PersonFindOptions]
    ) -> models.PersonFindResult:
        """Find the memories of and about a person. It takes the role owner."""
        return cast(
            models.PersonFindResult, await self._send("person.find", {**options, "user": user})
        )

    async def export(
        self, user: str, **options: Unpack[models.PersonExportOptions]
    ) -> models.PersonExportResult:
        """Export the memories of a person. It takes the role owner."""
        return cast(
            models.PersonExportResult, await self._send("person.export", {**options, "user": user})
        )

    async def erase(
        self, user: str, **options: Unpack[models.PersonEraseOptions]
    ) -> models.PersonEraseResult:
        """Erase the memories of a person, with a receipt. It takes the role owner."""
        return cast(
            models.PersonEraseResult, await self._send("person.erase", {**options, "user": user})
        )

    async def restrict(
        self, user: str, **options: Unpack[models.PersonRestrictOptions]
    ) -> models.PersonRestrictResult:
        """Keep the memories of a person from being used. It takes the role owner."""
        return cast(
            models.PersonRestrictResult,
            await self._send("person.restrict", {**options, "user": user}),
        )

    async def unrestrict(self, user: str) -> models.PersonUnrestrictResult:
        """End a restriction. It takes the role owner."""
        return cast(
            models.PersonUnrestrictResult, await self._send("person.unrestrict", {"user": user})
        )


class AsyncAuditOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def list(self, **options: Unpack[models.AuditListOptions]) -> models.AuditListResult:
        """List events, newest first. It takes the role owner or auditor."""
        return cast(models.AuditListResult, await self._send("audit.list", options))

    async def bundles(
        self, id_or_label: str, **options: Unpack[models.AuditBundlesOptions]
    ) -> models.AuditBundlesResult:
        """Show what an earlier recall returned. It takes the role owner."""
        return cast(
            models.AuditBundlesResult,
            await self._send("audit.bundles", {**options, "id_or_label": id_or_label}),
        )

    async def readers(
        self, id: str, **options: Unpack[models.AuditReadersOptions]
    ) -> models.AuditReadersResult:
        """List who was shown a memory. It takes the role owner or auditor."""
        return cast(
            models.AuditReadersResult, await self._send("audit.readers", {**options, "id": id})
        )

    async def verify(
        self, **options: Unpack[models.AuditVerifyOptions]
    ) -> models.AuditVerifyResult:
        """Check the audit chain. It takes the role owner or auditor."""
        return cast(models.AuditVerifyResult, await self._send("audit.verify", options))

    async def checkpoint(self) -> models.AuditCheckpointResult:
        """Sign a checkpoint of the audit log. It takes the role owner or auditor."""
        return cast(models.AuditCheckpointResult, await self._send("audit.checkpoint", {}))

    async def export(
        self, **options: Unpack[models.AuditExportOptions]
    ) -> models.AuditExportResult:
        """Export the audit log. It takes the role owner or auditor of the whole tenant."""
        return cast(models.AuditExportResult, await self._send("audit.export", options))

    async def adopt(self) -> models.AuditAdoptResult:
        """Replace a lost audit log with this log. It takes the role owner of the whole tenant."""
        return cast(models.AuditAdoptResult, await self._send("audit.adopt", {}))


class AsyncTokensOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def create(
        self, actor: str, role: models.Role, **options: Unpack[models.TokensCreateOptions]
    ) -> models.TokensCreateResult:
        """Make a token. It takes the role owner of the whole tenant."""
        return cast(
            models.TokensCreateResult,
            await self._send("tokens.create", {**options, "actor": actor, "role": role}),
        )

    async def list(self, **options: Unpack[models.TokensListOptions]) -> models.TokensListResult:
        """List the tokens that are not revoked. It takes the role owner or auditor of the whole
        tenant."""
        return cast(models.TokensListResult, await self._send("tokens.list", options))

    async def revoke(self, id: str) -> models.TokensRevokeResult:
        """Revoke a token. It takes the role owner of the whole tenant."""
        return cast(models.TokensRevokeResult, await self._send("tokens.revoke", {"id": id}))


class AsyncPatternsOperations:
    def __init__(self, send: AsyncSend) -> None:
        self._send = send

    async def list(self) -> models.PatternsListResult:
        """List the patterns of secrets. It takes the role owner of the whole tenant."""
        return cast(models.PatternsListResult, await self._send("patterns.list", {}))

    async def add(self, kind: str, pattern: str) -> models.PatternsAddResult:
        """Redact the matches of a pattern from later writes. It takes the role owner of the
        whole tenant."""
        return cast(
            models.PatternsAddResult,
            await self._send("patterns.add", {"kind": kind, "pattern": pattern}),
        )

    async def remove(self, kind: str) -> models.PatternsRemoveResult:
        """Remove a pattern. It takes the role owner of the whole tenant."""
        return cast(
            models.PatternsRemoveResult, await self._send("patterns.remove", {"kind": kind})
        )


class AsyncOperations(ABC):
    @abstractmethod
    async def _send(self, operation: str, fields: Mapping[str, object]) -> object: ...
    async def remember(
        self, text: str, **options: Unpack[models.RememberOptions]
    ) -> models.RememberResult:
        """Save a memory. It takes the role owner or agent."""
        return cast(models.RememberResult, await self._send("remember", {**options, "text": text}))

    async def remember_all(self, inputs: models.RememberAllInputs) -> models.RememberAllResult:
        """Save many memories, all or none. It takes the role owner or agent."""
        return cast(models.RememberAllResult, await self._send("rememberAll", {"inputs": inputs}))

    async def remember_each(self, inputs: models.RememberEachInputs) -> models.RememberEachResult:
        """Save many memories, and report each that is refused. It takes the role owner or agent."""
        return cast(models.RememberEachResult, await self._send("rememberEach", {"inputs": inputs}))

    async def recall(
        self, query: str, **options: Unpack[models.RecallOptions]
    ) -> models.RecallResult:
        """Find the memories that match a query. It takes the role owner or agent or reader."""
        return cast(models.RecallResult, await self._send("recall", {**options, "query": query}))

    async def recall_for(
        self, messages: models.RecallForMessages, **options: Unpack[models.RecallForOptions]
    ) -> models.RecallForResult:
        """Find what the next call of a model should know. It takes the role owner or agent or
        reader."""
        return cast(
            models.RecallForResult, await self._send("recallFor", {**options, "messages": messages})
        )

    async def brief(self, **options: Unpack[models.BriefOptions]) -> models.BriefResult:
        """Find what to know before a task. It takes the role owner or agent or reader."""
        return cast(models.BriefResult, await self._send("brief", options))

    async def feedback(
        self, bundle: str, **options: Unpack[models.FeedbackOptions]
    ) -> models.FeedbackResult:
        """Say which memories of a bundle helped. It takes the role owner or agent."""
        return cast(
            models.FeedbackResult, await self._send("feedback", {**options, "bundle": bundle})
        )

    async def reindex(self) -> models.ReindexResult:
        """Rebuild the index. It takes the role owner."""
        return cast(models.ReindexResult, await self._send("reindex", {}))

    async def get(self, id: str, **options: Unpack[models.GetOptions]) -> models.GetResult:
        """Read a memory. It takes the role owner or agent or reader."""
        return cast(models.GetResult, await self._send("get", {**options, "id": id}))

    async def list(self, **options: Unpack[models.ListOptions]) -> models.ListResult:
        """List memories, newest first. It takes the role owner or agent or reader."""
        return cast(models.ListResult, await self._send("list", options))

    async def why(self, id: str) -> models.WhyResult:
        """Read a memory with its evidence and history. It takes the role owner or agent or
        reader."""
        return cast(models.WhyResult, await self._send("why", {"id": id}))

    async def fact(self, key: str, **options: Unpack[models.FactOptions]) -> models.FactResult:
        """Resolve a fact from the claims on its key. It takes the role owner or agent or reader."""
        return cast(models.FactResult, await self._send("fact", {**options, "key": key}))

    async def history(
        self, key: str, **options: Unpack[models.HistoryOptions]
    ) -> models.HistoryResult:
        """List the periods of a fact. It takes the role owner or agent or reader."""
        return cast(models.HistoryResult, await self._send("history", {**options, "key": key}))

    async def beliefs(
        self, key: str, **options: Unpack[models.BeliefsOptions]
    ) -> models.BeliefsResult:
        """Read a fact by valid time and known time. It takes the role owner or agent or reader."""
        return cast(models.BeliefsResult, await self._send("beliefs", {**options, "key": key}))

    async def correct(self, id: str, input: models.CorrectInput) -> models.CorrectResult:
        """Void a memory, and save what is right. It takes the role owner or agent."""
        return cast(models.CorrectResult, await self._send("correct", {"id": id, "input": input}))

    async def compare(self, id: str) -> models.CompareResult:
        """Find the earlier memories that a new one may overturn. It takes the role owner or
        agent."""
        return cast(models.CompareResult, await self._send("compare", {"id": id}))

    async def retract(
        self, id: str, **options: Unpack[models.RetractOptions]
    ) -> models.RetractResult:
        """Retract a memory. It takes the role owner or agent."""
        return cast(models.RetractResult, await self._send("retract", {**options, "id": id}))

    async def disregard(self, subject: str) -> models.DisregardResult:
        """Retract what a user has said on a subject. It takes the role owner or agent."""
        return cast(models.DisregardResult, await self._send("disregard", {"subject": subject}))

    async def confirm(self, id: str) -> models.ConfirmResult:
        """Vouch for a memory. It takes the role owner."""
        return cast(models.ConfirmResult, await self._send("confirm", {"id": id}))

    async def revalidate(self, id: str) -> models.RevalidateResult:
        """Confirm that a stale memory still holds for the current code. It takes the role owner
        or agent."""
        return cast(models.RevalidateResult, await self._send("revalidate", {"id": id}))

    async def move(self, id: str, scope: models.Scope) -> models.MoveResult:
        """Put a memory in another scope. It takes the role owner or agent."""
        return cast(models.MoveResult, await self._send("move", {"id": id, "scope": scope}))

    async def relate(self, from_: str, type: models.RelateType, to: str) -> models.RelateResult:
        """Relate two memories. It takes the role owner or agent."""
        return cast(
            models.RelateResult,
            await self._send("relate", {"from_": from_, "type": type, "to": to}),
        )

    async def unrelate(
        self, from_: str, type: models.UnrelateType, to: str
    ) -> models.UnrelateResult:
        """End a relation. It takes the role owner or agent."""
        return cast(
            models.UnrelateResult,
            await self._send("unrelate", {"from_": from_, "type": type, "to": to}),
        )

    async def related(
        self, id: str, **options: Unpack[models.RelatedOptions]
    ) -> models.RelatedResult:
        """Follow relations from a memory. It takes the role owner or agent or reader."""
        return cast(models.RelatedResult, await self._send("related", {**options, "id": id}))

    async def erasures(self, **options: Unpack[models.ErasuresOptions]) -> models.ErasuresResult:
        """Find out what has been erased. It takes the role owner or agent or reader."""
        return cast(models.ErasuresResult, await self._send("erasures", options))

    async def capture(
        self,
        messages: models.CaptureMessages,
        thread: str,
        **options: Unpack[models.CaptureOptions],
    ) -> models.CaptureResult:
        """Save the new turns of a conversation, for facts to be extracted. It takes the role
        owner or agent."""
        return cast(
            models.CaptureResult,
            await self._send("capture", {**options, "messages": messages, "thread": thread}),
        )

    async def notice(self, texts: models.NoticeTexts) -> models.NoticeResult:
        """Say that the agent is reading texts from outside, so that its copies of them are
        external. It takes the role owner or agent or reader."""
        return cast(models.NoticeResult, await self._send("notice", {"texts": texts}))

    async def reprocess(self, **options: Unpack[models.ReprocessOptions]) -> models.ReprocessResult:
        """Extract facts from turns again. It takes the role owner."""
        return cast(models.ReprocessResult, await self._send("reprocess", options))

    async def profile(self, **options: Unpack[models.ProfileOptions]) -> models.ProfileResult:
        """Read a subject's facts and lasting statements, by facet. It takes the role owner or
        agent or reader."""
        return cast(models.ProfileResult, await self._send("profile", options))

    async def topics(self, **options: Unpack[models.TopicsOptions]) -> models.TopicsResult:
        """Read the memories in clusters, each with a label. It takes the role owner or agent or
        reader."""
        return cast(models.TopicsResult, await self._send("topics", options))

    async def forget(self, **options: Unpack[models.ForgetOptions]) -> models.ForgetResult:
        """Erase memories, and all that cites them. It takes the role owner."""
        return cast(models.ForgetResult, await self._send("forget", options))

    async def unblock(self, **options: Unpack[models.UnblockOptions]) -> models.UnblockResult:
        """Let erased text be saved again. It takes the role owner."""
        return cast(models.UnblockResult, await self._send("unblock", options))

    async def doctor(self) -> models.DoctorResult:
        """Check the store. It takes the role owner or auditor."""
        return cast(models.DoctorResult, await self._send("doctor", {}))

    async def upkeep(self, **options: Unpack[models.UpkeepOptions]) -> models.UpkeepResult:
        """Verify the log, and apply retention and decay. It takes the role owner."""
        return cast(models.UpkeepResult, await self._send("upkeep", options))

    async def export(self, **options: Unpack[models.ExportOptions]) -> models.ExportResult:
        """Export memories with their history. It takes the role owner."""
        return cast(models.ExportResult, await self._send("export", options))

    async def import_(
        self, records: models.ImportRecords, **options: Unpack[models.ImportOptions]
    ) -> models.ImportResult:
        """Import the records of an export. It takes the role owner."""
        return cast(
            models.ImportResult, await self._send("import", {**options, "records": records})
        )

    async def posture(self) -> models.PostureResult:
        """Report facts for a legal review. It takes the role owner or auditor of the whole
        tenant."""
        return cast(models.PostureResult, await self._send("posture", {}))

    async def census(self, **options: Unpack[models.CensusOptions]) -> models.CensusResult:
        """Count the memories within the scope. It takes the role owner or auditor."""
        return cast(models.CensusResult, await self._send("census", options))

    async def users(self, **options: Unpack[models.UsersOptions]) -> models.UsersResult:
        """List the users, newest first. It takes the role owner or auditor."""
        return cast(models.UsersResult, await self._send("users", options))

    async def identity(self) -> models.Identity:
        """Who the credential stands for."""
        return cast(models.Identity, await self._send("identity", {}))

    @property
    def learning(self) -> AsyncLearningOperations:
        return AsyncLearningOperations(self._send)

    @property
    def review(self) -> AsyncReviewOperations:
        return AsyncReviewOperations(self._send)

    @property
    def keys(self) -> AsyncKeysOperations:
        return AsyncKeysOperations(self._send)

    @property
    def persona(self) -> AsyncPersonaOperations:
        return AsyncPersonaOperations(self._send)

    @property
    def pages(self) -> AsyncPagesOperations:
        return AsyncPagesOperations(self._send)

    @property
    def episodes(self) -> AsyncEpisodesOperations:
        return AsyncEpisodesOperations(self._send)

    @property
    def procedures(self) -> AsyncProceduresOperations:
        return AsyncProceduresOperations(self._send)

    @property
    def actors(self) -> AsyncActorsOperations:
        return AsyncActorsOperations(self._send)

    @property
    def policy(self) -> AsyncPolicyOperations:
        return AsyncPolicyOperations(self._send)

    @property
    def retention(self) -> AsyncRetentionOperations:
        return AsyncRetentionOperations(self._send)

    @property
    def holds(self) -> AsyncHoldsOperations:
        return AsyncHoldsOperations(self._send)

    @property
    def person(self) -> AsyncPersonOperations:
        return AsyncPersonOperations(self._send)

    @property
    def audit(self) -> AsyncAuditOperations:
        return AsyncAuditOperations(self._send)

    @property
    def tokens(self) -> AsyncTokensOperations:
        return AsyncTokensOperations(self._send)

    @property
    def patterns(self) -> AsyncPatternsOperations:
        return AsyncPatternsOperations(self._send)
