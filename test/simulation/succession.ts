// No reader loses a memory without its successor, and none gets back what was taken out of use.
import { expect } from 'vitest'

const OUT_OF_USE = ['superseded', 'retracted']

/** A second agent's word, which has come forward because the first one's went. */
export const isHeir = (call, item) => item.actor === 'echo' && !call.isRepeat && !call.moves

export function noteRepeat({ repeats, present }, call, { result, error, died }) {
  const mayBeMade = died || error?.code === 'UNAVAILABLE' || result?.outcome === 'duplicate'
  if (!call.isRepeat || !mayBeMade) return
  const first = present.get(result?.id)
  const of = first?.actor === 'echo' ? undefined : first?.id
  repeats.push({ of, text: call.adds[0], user: call.caller.scope.user })
}

/** Checks a call that was answered, given the memories from before it. */
export function checkSuccession(diary, call, result, before) {
  const { present, repeats } = diary
  const went = call.user ? call.erases : call.name === 'actors.undo' ? result.ids.voided : []
  const echoed = [...present.values()].flatMap(({ actor, text }) => (actor === 'echo' ? text : []))
  for (const { of, text, user } of repeats)
    if (before.has(of) && went.includes(of) && !(user && user === call.user))
      expect(echoed, "a second writer's word outlives the first's").toContain(text)

  // The text must not come back to those from whom a move has taken it.
  for (const repeat of repeats) if (call.narrows && repeat.of === call.moves) repeat.of = undefined

  for (const { id, reason } of call.user ? before.values() : []) {
    const lostSuccessor = reason?.cause === 'replaced' && call.erases.includes(reason.memory)
    if (lostSuccessor && present.has(id) && before.get(reason.memory).standing === 'current')
      expect(present.get(id).reason, 'other users keep one of the two').not.toMatchObject(reason)
  }

  const [input] = call.name === 'remember' && result.outcome === 'stored' ? call.inputs : []
  const old = before.get(input?.replaces)
  if (old && !input.across) {
    const { scope, kind, importance, tags } = old
    const inherited = { scope, kind, importance, tags: input.tags ?? tags }
    expect(present.get(result.id), 'a replacement inherits').toMatchObject(inherited)
  }

  const widened = [...diary.memories.values()].flatMap(({ widens }) => widens ?? [])
  for (const { id, standing, source } of call.restores ? before.values() : [])
    if (
      OUT_OF_USE.includes(standing) &&
      present.has(id) &&
      !widened.includes(source ?? id) &&
      !widened.includes(id)
    )
      expect(OUT_OF_USE, `a restore leaves ${id} out of use`).toContain(present.get(id).standing)
}
