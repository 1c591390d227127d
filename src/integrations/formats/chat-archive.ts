import { randomUUID } from 'node:crypto'
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Entry, fromFdPromise, openPromise, type ZipFile } from 'yauzl'
import { AsknownError, isRefusal, messageOf } from '../../model/errors.ts'
import { FILE_LIMITS, tooLarge } from './file-limits.ts'
import { valuesIn } from './json-values.ts'
import type { Located } from './source.ts'
import { SourceFile } from './source-file.ts'

const CONVERSATIONS = /(?:^|\/)conversations(?:[-_]\d+)?\.json$/i
const INNER_ZIP = /(?:^|\/)[^./][^/]*\.zip$/i

/** Text compresses about tenfold. A large entry with this ratio is treated as a zip bomb. */
const BOMB = { ratio: 200, bytes: 64 * 2 ** 20 }

/** The conversations of a chat export, which is a JSON file or a zip of JSON files. */
export async function* conversationsIn(file: SourceFile): AsyncGenerator<Located<unknown>> {
  if (!file.isZip) return yield* valuesIn(file, 'conversation')
  for await (const { name, open } of partsOf(file)) {
    try {
      yield* valuesIn(await open(), `${name}, conversation`)
    } catch (error) {
      if (!isRefusal(error)) throw error
      yield { at: name, problem: error.message }
    }
  }
}

interface Part {
  name: string
  open(): Promise<SourceFile>
}

/** The conversation files in a zip or, if it has none, in the zips nested inside it, in order. */
export async function* partsOf(file: SourceFile): AsyncGenerator<Part> {
  const outer = await openPromise(file.path(), { autoClose: false }).catch(damaged)
  try {
    const entries = await entriesOf(outer)
    let parts = partsAmong(outer, entries)
    let count = parts.length
    yield* parts
    for (const entry of count > 0 ? [] : entries) {
      const inner = await unpacked(outer, entry)
      try {
        parts = partsAmong(inner, await entriesOf(inner))
        count += parts.length
        yield* parts
      } finally {
        inner.close()
      }
    }
    if (count === 0) damaged('it has no conversations.json')
  } finally {
    outer.close()
  }
}

function partsAmong(zip: ZipFile, entries: readonly Entry[]): Part[] {
  return entries
    .filter(({ fileName }) => CONVERSATIONS.test(fileName))
    .map((entry) => ({ name: entry.fileName, open: () => SourceFile.open(bytesOf(zip, entry)) }))
}

/** The entries that may contain conversations. The zip parser enforces each entry's declared size. */
async function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = []
  try {
    for await (const entry of zip.eachEntry())
      if (CONVERSATIONS.test(entry.fileName) || INNER_ZIP.test(entry.fileName)) entries.push(entry)
  } catch (cause) {
    damaged(cause)
  }
  const total = (size: 'compressedSize' | 'uncompressedSize'): number =>
    entries.reduce((sum, entry) => sum + entry[size], 0)
  const most = Math.min(
    FILE_LIMITS.archiveBytes,
    Math.max(BOMB.bytes, BOMB.ratio * total('compressedSize')),
  )
  if (total('uncompressedSize') > most) throw tooLarge('The zip unpacks to', most)
  return entries.sort((a, b) => a.fileName.localeCompare(b.fileName, 'en', { numeric: true }))
}

/** A zip is read from its end, so a nested zip needs a temporary file. The file is unlinked at once, and freed on close. */
async function unpacked(outer: ZipFile, entry: Entry): Promise<ZipFile> {
  const path = join(tmpdir(), randomUUID())
  const descriptor = openSync(path, 'wx+', 0o600)
  try {
    rmSync(path)
    for await (const chunk of bytesOf(outer, entry)) writeFileSync(descriptor, chunk)
    return await fromFdPromise(descriptor, { autoClose: false }).catch(damaged)
  } catch (error) {
    closeSync(descriptor)
    throw error
  }
}

async function* bytesOf(zip: ZipFile, entry: Entry): AsyncGenerator<Uint8Array> {
  try {
    yield* await zip.openReadStreamPromise(entry)
  } catch (cause) {
    damaged(cause)
  }
}

function damaged(cause: unknown): never {
  const message =
    `The zip cannot be read as a chat export (${messageOf(cause)}). ` +
    'Download it again, or unpack it and import the files in it.'
  throw new AsknownError('INVALID_INPUT', message, { cause })
}
