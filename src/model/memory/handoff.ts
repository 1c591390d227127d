import type { Memory } from './memory.ts'

/** A handoff says where a conversation with a coding agent stopped. It is a `progress` memory whose `ref` adds its branch to this. */
export const HANDOFFS = 'handoff'

export function handoffRef(branch = 'HEAD'): string {
  return `${HANDOFFS}#${branch}`
}

export function isHandoff({ kind, ref }: Pick<Memory, 'kind' | 'ref'>): boolean {
  return kind === 'progress' && ref !== undefined && ref.startsWith(`${HANDOFFS}#`)
}
