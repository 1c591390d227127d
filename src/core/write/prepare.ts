import type { Anchoring } from '../../model/anchors/anchor.ts'
import { unique } from '../../model/collections.ts'
import { AsknownError, messageOf } from '../../model/errors.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import type { Caller } from '../../model/identity.ts'
import type { IndexEntry, Indexer } from '../../model/index/entry.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Suspicion } from '../../model/marks/marks.ts'
import { type Outline, sourceOf } from '../../model/memory/memory.ts'
import type { Draft } from '../../model/memory/memory-input.ts'
import type { Origin } from '../../model/origin.ts'
import { isPersonal, type LocalScope, widen } from '../../model/scope.ts'
import { screen } from '../../model/screening/screen.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { earlierDrafts, type Redacted, redactor } from '../../model/secrets/redaction.ts'
import { type PreparedClaim, prepareClaim, signatureOf } from './claims.ts'
import { textDigest } from './rejections.ts'

/** The memory that a write corrects or moves. `scope` is the scope of the new write. */
export interface Correction extends Outline {
  /** The commit number of its undated claims, if the write keeps the same start. */
  commit: number | undefined
  /** The anchors that the write inherits. */
  kept: Anchoring | undefined
  /** Set for a move, which keeps the memory's author and does not lower that author's trust. */
  move?: { writtenFrom: LocalScope }
}

/** A write after all the work that needs no lock: authorised, redacted, analysed and hashed. */
export interface Prepared extends Redacted {
  scope: LocalScope
  /** Its writer's scope. */
  writtenFrom: LocalScope
  origin: Origin
  claims: PreparedClaim[]
  correction: Correction | undefined
  /** What the prompt-injection screen found in the text. */
  suspicion: Suspicion | undefined
  anchoring: Anchoring
  entry: IndexEntry
  digest: string
  /** Equal for writes with the same text, scope and claims. */
  likeness: string
  /** If a reviewer has rejected any of these digests, the write waits for review. Empty for an owner. */
  rejectedAs: string[]
  /** If any of these digests was erased, the write is refused. */
  blockedBy: string[]
  /** The hashed key and input. The write is a retry if the first attempt's input hash is in `accepts`. */
  idempotency: { key: string; input: string; accepts: (string | undefined)[] } | undefined
}

export function preparer(
  { caller, keys }: { caller: Caller; keys: Keys },
  index: Indexer,
  patterns: readonly SecretPattern[],
  correction?: Correction,
): (draft: Draft, sighted?: Anchoring) => Prepared {
  const hashesOf = hasher(caller, keys, correction?.id)
  const redact = orFail(() => redactor(patterns))
  const cleaned = (draft: Draft): Redacted => {
    const clean = orFail(() => redact(draft))
    clean.draft.cites = unique(draft.cites)
    return clean
  }
  return (input, sighted) => {
    const { inherited } = input
    const stated = inherited ? { ...input, inherited: undefined } : input
    const given = inherited ? { ...stated, ...inherited } : input
    const origin = originOf(given, caller)
    const scope = scopeOf(given, caller, given.scope ?? correction?.scope ?? caller.scope)
    if (!correction?.move) expectUserOrAcross(given, scope, caller)
    const { draft, redacted } = cleaned(given)
    const own = hashesOf(inherited ? cleaned(stated).draft : draft, scope, origin)
    // The text may have been stored with its secret before that pattern was added. The hashes of those earlier forms
    // are looked up, but never stored.
    const earlier = redacted.length > 0 ? earlierDrafts(stated, patterns) : []
    const hashes = [own, ...earlier.map((form) => hashesOf(form, scope, origin))]
    const digest = draft.kind === 'turn' || sourceOf(draft) ? own.inThread : own.inScope
    const { text, kind, metadata, tags, speaker, observedAt, utcOffset } = draft
    const subjected = draft.claims.map((claim) => ({
      ...claim,
      subject: claim.subject ?? defaultSubject(caller.scope),
    }))
    const claims = subjected.map((claim) => prepareClaim(claim, scope, { caller, keys }))
    return {
      draft,
      redacted,
      scope,
      writtenFrom: correction?.move?.writtenFrom ?? draft.writtenFrom ?? caller.scope,
      origin,
      claims,
      correction,
      suspicion: screen(draft, origin, {
        isOwnTurn: draft.capturedFrom === 'user' && isPersonal(scope),
      }),
      anchoring: joined(correction?.kept, sighted ?? { names: draft.anchors, sightings: [] }),
      entry: index({
        text,
        kind,
        metadata,
        tags,
        speaker,
        observedAt,
        utcOffset,
        scope,
        claims: subjected,
      }),
      digest,
      likeness: digest + signatureOf(claims.map(({ fixed }) => fixed)),
      rejectedAs: caller.oversees
        ? []
        : [draft, ...earlier].map((form) => textDigest(keys, caller.tenant, scope, form.text)),
      blockedBy: unique([
        ...hashes.map(({ inScope }) => inScope),
        ...hashes.map(({ inThread }) => inThread),
      ]),
      idempotency: own.retry && { ...own.retry, accepts: hashes.map(({ retry }) => retry?.input) },
    }
  }
}

function joined(kept: Anchoring | undefined, own: Anchoring): Anchoring {
  const names = unique([...(kept?.names ?? []), ...own.names]).slice(0, LIMITS.anchors)
  const sightings = [...(kept?.sightings ?? []), ...own.sightings]
  return { names, sightings: sightings.filter(({ anchor }) => names.includes(anchor)) }
}

interface Hashes {
  inScope: string
  inThread: string
  retry: { key: string; input: string } | undefined
}

function hasher(
  caller: Caller,
  keys: Keys,
  corrects: string | undefined,
): (draft: Draft, scope: LocalScope, origin: Origin) => Hashes {
  const { tenant, actor } = caller
  return (draft, scope, origin) => {
    const { text, thread, idempotencyKey } = draft
    const inScope = keys.text(tenant, scope, text)
    const inThread = thread === undefined ? inScope : keys.text(tenant, scope, text, thread)
    if (idempotencyKey === undefined) return { inScope, inThread, retry: undefined }
    const key = keys.idempotencyKey(tenant, caller.scope, actor, idempotencyKey)
    const isPrivate = draft.private ?? (draft.replaces === undefined ? false : undefined)
    const input = keys.input(tenant, {
      ...draft,
      utcOffset: undefined,
      private: isPrivate,
      origin,
      corrects,
    })
    return { inScope, inThread, retry: { key, input } }
  }
}

function originOf(draft: Draft, { role, origins }: Caller): Origin {
  const origin = draft.origin ?? origins[0]
  if (origin && origins.includes(origin)) return origin
  const allowed = origins.join(' or ')
  throw new AsknownError('FORBIDDEN', `origin: the role ${role} may label a write only ${allowed}.`)
}

function scopeOf({ across }: Draft, caller: Caller, from: LocalScope): LocalScope {
  const denied = across.find((field) => from[field] !== undefined && !caller.across.includes(field))
  if (!denied) return widen(from, across)
  throw new AsknownError(
    'FORBIDDEN',
    `across: the role ${caller.role} may not drop "${denied}" unless its host allows that. ` +
      'Save it without, or ask an owner to.',
  )
}

/** A service that forgets to name the user must not share the memory with every user. */
function expectUserOrAcross({ across, form }: Draft, scope: LocalScope, caller: Caller): void {
  const lacksUser = caller.servesAnyUser && caller.scope.user === undefined
  // Operations that create a form, other than an episode, decide for themselves who it is for.
  if (!lacksUser || scope.user !== undefined || (form && form.type !== 'episode')) return
  const mayShare = caller.across.includes('user')
  if (mayShare && across.includes('user')) return
  const remedy = mayShare
    ? 'or give across: ["user"] to save it for all of them'
    : 'since it may not write across users'
  throw new AsknownError(
    'FORBIDDEN',
    `scope.user: this credential acts for any user, and the request names none. Name the user in its scope, ${remedy}.`,
  )
}

/** Text that could not be checked for secrets is not stored. */
function orFail<T>(redaction: () => T): T {
  try {
    return redaction()
  } catch (cause) {
    const message = `The check for secrets failed, so nothing was stored (${messageOf(cause)}).`
    throw new AsknownError('UNAVAILABLE', `${message} Check the store's secret patterns.`, {
      cause,
    })
  }
}
