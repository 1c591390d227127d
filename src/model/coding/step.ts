import type { Instant } from '../time.ts'

export interface Said {
  speaker: 'user' | 'assistant'
  text: string
}

/** A change to an agent's to-do list. A change with no `id` appends an item. */
export interface TodoChange {
  id?: string | undefined
  text?: string | undefined
  isOpen: boolean
}

export type Deed = Said | { edited: string[] } | { todos: TodoChange[]; isWholeList: boolean }

/** One event in a conversation with a coding agent, with its time and folder if the transcript has them. */
export type Step = Deed & { at?: Instant | undefined; cwd?: string | undefined }

export function isSaid<T extends Deed>(step: T): step is T & Said {
  return 'speaker' in step
}
