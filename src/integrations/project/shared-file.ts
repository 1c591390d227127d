import { stringify } from 'yaml'
import { pathsNamedIn } from '../../model/anchors/named-paths.ts'
import { unlessEmpty } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { isMemoryId } from '../../model/ids.ts'
import type { Importance, Kind } from '../../model/memory/memory.ts'
import { DEFAULT_IMPORTANCE } from '../../model/memory/memory.ts'
import type { MemoryInput } from '../../model/memory/memory-input.ts'
import { ORIGINS, type Origin, weaker } from '../../model/origin.ts'
import type { Item } from '../../model/standing/item.ts'
import { splitFrontMatter } from '../formats/front-matter.ts'

/** Anyone who can commit can write a shared file, so its origin is never `user`. */
const STRONGEST: Origin = 'tool'

const WORDS_IN_NAME = 6
const CONFLICT_MARK = /^(?:<{7}|>{7}) /m

export function fileNameOf({ id, text }: Item): string {
  const words =
    text
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]{1,20}/g) ?? []
  return `${[...words.slice(0, WORDS_IN_NAME), id.slice(0, 8)].join('-')}.md`
}

/** Formats a memory as Markdown. Paths that the text mentions are not listed as anchors, since the import finds them again. */
export function spellShared(item: Item): string {
  const { id, kind, importance, tags, observedAt, validUntil, text } = item
  const anchors = item.anchors.filter((anchor) => !pathsNamedIn(text).includes(anchor))
  const origin = weaker(item.origin, STRONGEST)
  const matter = {
    ...{ id, kind, importance, date: observedAt, until: validUntil },
    origin: origin === STRONGEST ? undefined : origin,
    tags: unlessEmpty(tags),
    anchors: unlessEmpty(anchors),
  }
  return `---\n${stringify(matter)}---\n\n${text.trim()}\n`
}

/** Parses a shared file, which a person may have written or edited. `id` is the memory that the file was made from. */
export async function readShared(
  content: string,
): Promise<{ id: string | undefined; input: MemoryInput }> {
  if (CONFLICT_MARK.test(content))
    throw new AsknownError('INVALID_INPUT', 'It has a merge conflict. Resolve that.')
  const { matter, body } = splitFrontMatter(content.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'))
  const [date, until] = [await matter.time('date'), await matter.time('until')]
  const origin = ORIGINS.find((one) => one === matter.word('origin')) ?? STRONGEST
  const listed = (name: string): string[] =>
    matter
      .list(name)
      .flatMap((one) => (Array.isArray(matter.get(name)) ? String(one) : String(one).split(/, +/)))
  const id = matter.text('id')
  return {
    id: id !== undefined && isMemoryId(id) ? id : undefined,
    input: {
      text: body.trim(),
      // The store validates `kind` and `importance`.
      kind: (matter.word('kind') ?? 'note') as Kind,
      importance: (matter.number('importance') ?? DEFAULT_IMPORTANCE) as Importance,
      origin: weaker(origin, STRONGEST),
      tags: listed('tags'),
      anchors: listed('anchors'),
      observedAt: date === undefined ? undefined : new Date(Math.min(date, Date.now())),
      validUntil: until === undefined ? undefined : new Date(until),
    },
  }
}
