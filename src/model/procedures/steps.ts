import { LIMITS } from '../limits.ts'
import { foldCase } from '../text/fold.ts'

/** What an episode did, or what a procedure says to do. */
export interface Course {
  task: string
  steps: string[]
}

const oneLine = (text: string): string => text.trim().replace(/\s+/g, ' ')

export function spellCourse({ task, steps }: Course): string {
  return [oneLine(task), ...steps.map((step, at) => `${at + 1}. ${oneLine(step)}`)].join('\n')
}

export function courseIn({ text }: { text: string }): Course {
  const [task = '', ...steps] = text.split('\n')
  return { task, steps: steps.map((step) => step.replace(/^\d+\. /, '')) }
}

/** Equal for the same words, up to letter case, white space and a full stop. */
export function gistOf(text: string): string {
  return foldCase(oneLine(text)).replace(/[.!]$/, '')
}

/** Normalises a task's given name, or derives a name from its description. */
export function nameFor(task: string): string {
  return gistOf([...gistOf(task)].slice(0, LIMITS.nameBytes / 4).join(''))
}

export function approachOf(steps: readonly string[]): string {
  return steps.map(gistOf).join('\n')
}

/** The steps for an episode that reports only which memories it used. */
export function stepsUsing(ids: readonly string[]): string[] {
  return ids
    .toSorted()
    .slice(0, LIMITS.steps)
    .map((id) => `Use [${id}]`)
}
