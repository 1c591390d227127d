import type { Memory } from './memory.ts'

/** A handoff says where a coding conversation stopped. It is a `progress` memory with the `ref` `handoff#BRANCH`. */
export const HANDOFFS = 'handoff'

export function handoffRef(branch = 'HEAD'): string {
  return `${HANDOFFS}#${branch}`
}

export function isHandoff({ kind, ref }: Pick<Memory, 'kind' | 'ref'>): boolean {
  return kind === 'progress' && ref !== undefined && ref.startsWith(`${HANDOFFS}#`)
}
