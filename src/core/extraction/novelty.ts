import { knownAmong } from '../../model/conversation/overlap.ts'
import { spellTurn } from '../../model/conversation/spelling.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Draft } from '../../model/memory/memory-input.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { redactText, storedForms } from '../../model/secrets/redaction.ts'
import { together } from '../../model/together.ts'
import type { StoredTurn } from '../../storage/memory/selections.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { LapsedTurn } from '../../storage/memory/tombstones.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../lookup/lookup.ts'

/** The stored turns of one thread. */
export interface Thread {
  /** The secret patterns with which `name` was redacted. */
  patterns: readonly SecretPattern[]
  name: string
  scope: LocalScope
  turns: StoredTurn[]
  /** The turns that retention has erased. */
  lapsed: LapsedTurn[]
}

/** Takes one flight. */
export async function readThread(
  { keys, caller }: Call,
  { selections, tombstones }: Queries,
  { thread, scope }: { thread: string; scope: LocalScope },
  patterns: readonly SecretPattern[],
): Promise<Thread> {
  const name = redactText(thread, patterns)
  const [turns, lapsed] = await together([
    selections.turnsOf(scope, name, 2 * LIMITS.batch),
    tombstones.turnsOf(keys.thread(caller.tenant, scope, name), 2 * LIMITS.batch),
  ])
  return { patterns, name, scope, turns, lapsed }
}

/**
 * The sent turns that are new to the thread. A stored turn counts as known if the caller can read it or wrote it, or if
 * retention has erased it.
 */
export async function newAmong<Sent extends { draft: Draft }>(
  call: Call,
  tables: Tables,
  sent: readonly Sent[],
  { name: thread, scope, turns, lapsed, patterns }: Thread,
): Promise<Sent[]> {
  if (turns.length + lapsed.length === 0) return [...sent]
  const { keys, caller } = call
  const foreign = turns.flatMap(({ id, actor }) => (actor === caller.actor ? [] : id))
  const readable = await outlinesInReach(tables, call.clearance, foreign)
  const stored = turns.filter(({ id, actor }) => actor === caller.actor || readable.has(id))

  const history = [
    ...stored.map(({ seq, speaker, digest }) => ({ seq, words: spellTurn(speaker, digest) })),
    ...lapsed,
  ]
    .sort((a, b) => a.seq - b.seq)
    .map(({ words }) => words)
  const present = new Set(history)
  const hashed = sent.map((turn) => {
    const digestOf = (text: string): string => keys.text(caller.tenant, scope, text, thread)
    const whole = digestOf(turn.draft.text)
    const isPresent = (digest: string): boolean =>
      present.has(spellTurn(turn.draft.speaker, digest))
    const forms = isPresent(whole) ? [whole] : storedForms(turn.draft.text, patterns).map(digestOf)
    const found = forms.find(isPresent)
    return { turn, forms, found, digest: found ?? forms[0] ?? whole }
  })
  // An erased turn leaves a gap, which must not make the remaining turns look new.
  const absent = hashed.flatMap(({ found, forms }) => (found ? [] : forms))
  const erased = new Set((await tables.tombstones.byDigests(absent)).map(({ digest }) => digest))
  const compared = hashed.filter(({ forms }) => !forms.some((form) => erased.has(form)))
  // Nor must tool results that an earlier call stored and this call leaves out.
  const hasResults = sent.some(({ draft }) => draft.speaker === 'tool')
  const isKnown = knownAmong(
    compared.map(({ turn, digest }) => spellTurn(turn.draft.speaker, digest)),
    history.filter((words) => hasResults || !words.startsWith(spellTurn('tool', ''))),
  )
  const known = new Set(compared.flatMap(({ turn }, at) => (isKnown[at] ? turn : [])))
  return sent.filter((turn) => !known.has(turn))
}
