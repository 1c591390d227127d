import type { Instant } from '../time.ts'

export interface Said {
  speaker: 'user' | 'assistant'
  text: string
}

/** A change of an agent's list of things to do. One with no `id` is the list's next item. */
export interface TodoChange {
  id?: string | undefined
  text?: string | undefined
  isOpen: boolean
}

export type Deed = Said | { edited: string[] } | { todos: TodoChange[]; isWholeList: boolean }

/** One thing that happened in a conversation with a coding agent, with when and where if its transcript has that. */
export type Step = Deed & { at?: Instant | undefined; cwd?: string | undefined }

export function isSaid<T extends Deed>(step: T): step is T & Said {
  return 'speaker' in step
}
