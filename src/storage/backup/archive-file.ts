import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Head } from '../../model/audit/chain.ts'
import { prepareFolder } from '../sqlite/folder.ts'
import { writeWhole } from '../sqlite/whole-file.ts'

/** Writes a tenant's events between two heads into a folder, and gives the file's path. */
export async function writeArchive(
  folder: string,
  { tenant, from, to }: { tenant: string; from: Head; to: Head },
  text: AsyncIterable<string>,
): Promise<string> {
  // The names sort in the order of the chain. The hash tells tenants and stores apart that they do not.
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
