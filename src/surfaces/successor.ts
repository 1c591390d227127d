import type { Item } from '../model/memory.ts'
import type { MemoryInput } from '../model/memory-input.ts'

/** Whoever types a replacement seldom repeats what it shares with the old memory. */
export function succeeding<Input extends MemoryInput>(old: Item, input: Input): Input {
  const { kind = old.kind, importance = old.importance, tags = old.tags } = input
  return { ...input, kind, importance, tags }
}
