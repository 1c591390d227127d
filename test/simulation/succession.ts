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

  const [input] = call.name === 'remember' && result.outcome === 'stored' ? call.inputs : []
  const old = before.get(input?.replaces)
  if (old && !input.across) {
    const { scope, kind, importance, tags } = old
    const inherited = { scope, kind, importance, tags: input.tags ?? tags }
    expect(present.get(result.id), 'a replacement inherits').toMatchObject(inherited)
  }

  for (const { id, standing } of call.restores ? before.values() : [])
    if (OUT_OF_USE.includes(standing) && present.has(id))
      expect(OUT_OF_USE, `a restore leaves ${id} out of use`).toContain(present.get(id).standing)
}
