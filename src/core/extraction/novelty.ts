import { knownAmong } from '../../model/conversation/overlap.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Draft } from '../../model/memory-input.ts'
import type { LocalScope } from '../../model/scope.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../read/lookup.ts'

/** Which of the people is the user can change from one call to the next, so all count as one. */
function spell(speaker: string | null | undefined, digest: string): string {
  return `${speaker === 'assistant' || speaker === 'tool' ? speaker : ''} ${digest}`
}

/** Those of some turns of one thread that are not among the ones that the caller can read, or has written. */
export async function newAmong<Sent extends { draft: Draft }>(
  call: Call,
  tables: Tables,
  sent: readonly Sent[],
  scope: LocalScope,
): Promise<Sent[]> {
  const { keys, caller } = call
  const clean = (text: string): string => redactText(text, tables.state.secretPatterns)
  const thread = clean(sent[0]?.draft.thread ?? '')
  const shelves = (await tables.shelves.of(scope)).map(({ id }) => id)
  const turns = await tables.selections.turnsOf(shelves, thread, 2 * LIMITS.batch)
  const foreign = turns.flatMap(({ id, actor }) => (actor === caller.actor ? [] : id))
  const readable = await outlinesInReach(tables, call.clearance, foreign)
  const stored = turns.filter(({ id, actor }) => actor === caller.actor || readable.has(id))

  const present = new Set(stored.map(({ digest }) => digest))
  const hashed = sent.map((turn) => {
    const digestOf = (text: string): string => keys.text(caller.tenant, scope, text, thread)
    const whole = digestOf(turn.draft.text)
    return { turn, digest: present.has(whole) ? whole : digestOf(clean(turn.draft.text)) }
  })
  // An erased turn has left a gap, which must not hide that the rest is the same.
  const absent = hashed.flatMap(({ digest }) => (present.has(digest) ? [] : digest))
  const erased = new Set((await tables.tombstones.byDigests(absent)).map(({ digest }) => digest))
  const compared = hashed.filter(({ digest }) => !erased.has(digest))
  const isKnown = knownAmong(
    compared.map(({ turn, digest }) => spell(turn.draft.speaker, digest)),
    stored.map(({ speaker, digest }) => spell(speaker, digest)),
  )
  const known = new Set(compared.flatMap(({ turn }, at) => (isKnown[at] ? turn : [])))
  return sent.filter((turn) => !known.has(turn))
}
