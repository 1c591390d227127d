import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Head } from '../../model/audit/chain.ts'
import { prepareFolder } from '../sqlite/folder.ts'
import { writeWhole } from '../sqlite/whole-file.ts'

/** Writes a tenant's events between two heads to a file in `folder`, and returns its path. */
export async function writeArchive(
  folder: string,
  { tenant, from, to }: { tenant: string; from: Head; to: Head },
  text: AsyncIterable<string>,
): Promise<string> {
  // File names sort in chain order. The hash keeps the names of different tenants and stores from colliding.
  const [first, last] = [from.size + 1, to.size].map((seq) => String(seq).padStart(10, '0'))
  const tag = Buffer.from(to.hash, 'base64url').toString('hex', 0, 6)
  const path = join(
    folder,
    `${tenant.replace(/\W+/g, '_').slice(0, 60)}-${first}-${last}-${tag}.jsonl`,
  )
  prepareFolder(folder)
  await writeWhole(path, (file) => pipeline(text, file))
  return path
}
