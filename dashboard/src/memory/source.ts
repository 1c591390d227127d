import type { Item } from 'asknown/client'
import { HANDOFFS } from '../../../src/model/memory/handoff.ts'
import { placeOf } from '../../../src/model/memory/passage.ts'
import { COMMITS, CONVERSATIONS, SHARED_FOLDER } from '../../../src/model/memory/refs.ts'

/** What a memory was taken from, as far as its `ref` and its metadata tell. */
export function sourceInWords(item: Item): string | undefined {
  const { ref } = item
  const place = placeOf(item)
  if (place) return place.page ? `Page ${place.page} of ${place.file}` : `The file ${place.file}`
  if (ref?.replaceAll('\\', '/').includes(`${SHARED_FOLDER}/`)) return `The shared file ${ref}`

  const [, kind, part] = /^(\w+)#(.+)$/.exec(ref ?? '') ?? []
  if (kind === COMMITS) return `Commit ${part?.slice(0, 10)}`
  if (kind === HANDOFFS) return `The end of a conversation on the branch ${part}`
  return kind === CONVERSATIONS ? `A conversation in ${part?.replace(':', ', with the id ')}` : ref
}
