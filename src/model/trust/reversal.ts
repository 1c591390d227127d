import { groupBy, unique } from '../collections.ts'
import { isVoiding, type Mark, type NewMark, natureOf } from '../marks/marks.ts'
import type { Instant } from '../time.ts'

/** What an actor has done since some time, as far as an undo covers it. */
export interface Deeds {
  /** The actor's memories and the memories that cite them, all of which will be voided. */
  doomed: ReadonlySet<string>
  /** The marks that the actor made, and the marks that it lifted. */
  made: readonly Mark[]
  ended: readonly Mark[]
}

/**
 * Whether the actor caused a mark: directly, through one of its memories, or through a proposal that a reviewer
 * accepted. Other writers' links to its memories, and their duplicates of them, do not count.
 */
export function doingOf({ doomed, made }: Deeds): (mark: Mark) => boolean {
  const own = new Set(made.map(({ seq }) => seq))
  const granted = made.filter(({ lifted }) => lifted?.outcome === 'accepted')
  const requested = new Set(granted.map((mark) => effectOf(mark) + mark.lifted?.at))
  return (mark) =>
    own.has(mark.seq) ||
    (!['link', 'duplicate'].includes(natureOf(mark)) && doomed.has(mark.other ?? '')) ||
    (natureOf(mark) === 'change' && requested.has(effectOf(mark) + mark.at))
}

/** The changes after which the store is as if the actor had done nothing. History is kept. */
export interface Reversal {
  lifted: Mark[]
  added: NewMark[]
  voided: string[]
  /** The memories that the actor had replaced, retracted or archived. */
  restored: string[]
}

/**
 * `marks` are all marks on or pointing to the doomed memories, and all marks on the memories that the actor marked.
 * `moot` are the marks that the actor's changes made moot.
 */
export function planReversal(
  deeds: Deeds,
  { marks, moot }: { marks: readonly Mark[]; moot: readonly Mark[] },
  now: Instant,
): Reversal {
  const { doomed, ended } = deeds
  const isItsDoing = doingOf(deeds)
  const live = marks.filter((mark) => !mark.lifted)
  const goes = (mark: Mark): boolean =>
    isItsDoing(mark) && !(doomed.has(mark.memory) && isVoiding(mark))
  const lifted = live.filter(goes)
  const staying = live.filter((mark) => !goes(mark))

  const cutShort = [...ended, ...moot].filter(
    (mark) => !isItsDoing(mark) && !doomed.has(mark.memory),
  )
  const there = new Set(staying.map(sameness))
  const added = [...cutShort, ...bridges(lifted, staying, doomed)]
    .filter((mark) => !there.has(sameness(mark)) && there.add(sameness(mark)))
    .map(({ seq: _seq, lifted: _lifted, ...mark }) => ({ ...mark, at: now }))

  const isVoid = new Set(staying.filter(isVoiding).map(({ memory }) => memory))
  const freed = lifted.filter((mark) => natureOf(mark) === 'change' && !doomed.has(mark.memory))
  return {
    lifted,
    added,
    voided: [...doomed].filter((id) => !isVoid.has(id)),
    restored: unique(freed.map(({ memory }) => memory)),
  }
}

/** If the actor's memory replaced A and was itself replaced by B, then B replaces A. */
function bridges(
  lifted: readonly Mark[],
  staying: readonly Mark[],
  doomed: ReadonlySet<string>,
): Mark[] {
  const replaces = (mark: Mark): boolean => mark.type === 'replace' && !mark.question
  const byReplacer = groupBy(lifted.filter(replaces), ({ other }) => other)
  return staying.filter(replaces).flatMap((later) => {
    const chain = new Set([later.memory])
    for (const id of chain) {
      for (const { memory } of doomed.has(id) ? (byReplacer.get(id) ?? []) : []) chain.add(memory)
    }
    const earlier = [...chain].filter((id) => !doomed.has(id) && id !== later.other)
    return earlier.map((memory) => ({ ...later, memory }))
  })
}

function effectOf({ type, memory, other }: Mark): string {
  return [type, memory, other].join()
}

function sameness(mark: Mark): string {
  return effectOf(mark) + natureOf(mark)
}
