import type { Memory } from './memory.ts'

type Described = Partial<Pick<Memory, 'metadata'>>

/** The file and page of an imported passage, from the `metadata` that the importer set. */
export function placeOf({ metadata = {} }: Described): { file: string; page?: number } | undefined {
  const { file, page } = metadata
  return typeof file === 'string' ? { file, ...(typeof page === 'number' && { page }) } : undefined
}

/** Splits off a passage's first line if that line lists the headings above the passage, which are not content. */
export function partsOf({ text, metadata }: Described & Pick<Memory, 'text'>): {
  headings: string
  body: string
} {
  const end = metadata?.headings === true ? text.indexOf('\n') : -1
  return { headings: text.slice(0, Math.max(0, end)), body: text.slice(end + 1) }
}
