import type { Memory } from './memory.ts'

type Described = Partial<Pick<Memory, 'metadata'>>

/** Where an imported passage was found. The importer says so in its `metadata`. */
export function placeOf({ metadata = {} }: Described): { file: string; page?: number } | undefined {
  const { file, page } = metadata
  return typeof file === 'string' ? { file, ...(typeof page === 'number' && { page }) } : undefined
}

/** A passage's first line may name the headings that it stands under, which are no part of what it states. */
export function partsOf({ text, metadata }: Described & Pick<Memory, 'text'>): {
  headings: string
  body: string
} {
  const end = metadata?.headings === true ? text.indexOf('\n') : -1
  return { headings: text.slice(0, Math.max(0, end)), body: text.slice(end + 1) }
}
