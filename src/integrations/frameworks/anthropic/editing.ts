import { AsknownError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { File } from './files.ts'

/** How many levels deep a directory's listing goes. */
const LEVELS = 2

/** Lines from `first` to `last`, numbered from 1. A `last` of -1 is the end. */
export function numbered(content: string, [first = 1, last = -1]: readonly number[] = []): string {
  const lines = content.split('\n')
  if (first < 1 || first > lines.length || (last !== -1 && last < first))
    throw new AsknownError('INVALID_INPUT', `view_range: the lines are 1 to ${lines.length}.`)
  return lines
    .slice(first - 1, last === -1 ? undefined : last)
    .map((line, at) => `${String(first + at).padStart(6)}\t${line}`)
    .join('\n')
}

/** Lists sizes and paths. Deeper files count towards the sizes of the directories that are shown. */
export function listing(directory: string, files: readonly File[]): string {
  const sizes = new Map([[`${directory}/`, 0]])
  for (const { path, content } of files) {
    const names = path.slice(directory.length + 1).split('/')
    for (let depth = 0; depth <= Math.min(names.length, LEVELS); depth++) {
      const entry = [directory, ...names.slice(0, depth)].join('/')
      const shown = depth < names.length ? `${entry}/` : entry
      sizes.set(shown, (sizes.get(shown) ?? 0) + Buffer.byteLength(content))
    }
  }
  const lines = [...sizes].map(([path, bytes]) => `${bytes}B\t${path}`)
  const more = lines.length > LIMITS.pageItems ? ['There is more. View a directory within.'] : []
  return [...lines.slice(0, LIMITS.pageItems), ...more].join('\n')
}

export function replaced(content: string, old: string, replacement: string): string {
  const at = old === '' ? -1 : content.indexOf(old)
  if (at < 0) throw new AsknownError('NOT_FOUND', 'old_str is not in the file. Nothing changed.')
  if (content.includes(old, at + 1)) {
    const remedy = 'Give more of the text around it.'
    throw new AsknownError('CONFLICT', `old_str is in the file more than once. ${remedy}`)
  }
  return content.slice(0, at) + replacement + content.slice(at + old.length)
}

/** Inserts after `line`, where 0 is the start. */
export function inserted(content: string, line: number, text: string): string {
  const lines = content.split('\n')
  if (line < 0 || line > lines.length)
    throw new AsknownError('INVALID_INPUT', `insert_line: must be from 0 to ${lines.length}.`)
  return lines.toSpliced(line, 0, text.replace(/\n$/, '')).join('\n')
}
