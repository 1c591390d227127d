import { knownAmong } from '../../model/conversation/overlap.ts'
import { spellTurn } from '../../model/conversation/spelling.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Draft } from '../../model/memory-input.ts'
import type { LocalScope } from '../../model/scope.ts'
import { redactText, storedForms } from '../../model/secrets/redaction.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../read/lookup.ts'

/**
 * Those of some turns of one thread that are not among the ones that the caller can read, or has
 * written, or that retention has erased.
 */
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

  const history = [
    ...stored.map(({ seq, speaker, digest }) => ({ seq, words: spellTurn(speaker, digest) })),
    ...(await tables.tombstones.turnsOf(
      keys.thread(caller.tenant, scope, thread),
      2 * LIMITS.batch,
    )),
  ]
    .sort((a, b) => a.seq - b.seq)
    .map(({ words }) => words)
  const present = new Set(history)
  const hashed = sent.map((turn) => {
    const digestOf = (text: string): string => keys.text(caller.tenant, scope, text, thread)
    const whole = digestOf(turn.draft.text)
    const isPresent = (digest: string): boolean =>
      present.has(spellTurn(turn.draft.speaker, digest))
    const forms = isPresent(whole)
      ? [whole]
      : storedForms(turn.draft.text, tables.state.secretPatterns).map(digestOf)
    const found = forms.find(isPresent)
    return { turn, forms, found, digest: found ?? forms[0] ?? whole }
  })
  // An erased turn has left a gap, which must not hide that the rest is the same.
  const absent = hashed.flatMap(({ found, forms }) => (found ? [] : forms))
  const erased = new Set((await tables.tombstones.byDigests(absent)).map(({ digest }) => digest))
  const compared = hashed.filter(({ forms }) => !forms.some((form) => erased.has(form)))
  // Nor must results of tools that an earlier call kept, and this one leaves out.
  const hasResults = sent.some(({ draft }) => draft.speaker === 'tool')
  const isKnown = knownAmong(
    compared.map(({ turn, digest }) => spellTurn(turn.draft.speaker, digest)),
    history.filter((words) => hasResults || !words.startsWith(spellTurn('tool', ''))),
  )
  const known = new Set(compared.flatMap(({ turn }, at) => (isKnown[at] ? turn : [])))
  return sent.filter((turn) => !known.has(turn))
}
