import { basename } from 'node:path'
import { AsknownError } from '../../model/errors.ts'
import { ForeignDatabase } from '../../storage/sqlite/foreign-database.ts'
import { tooLarge } from './file-limits.ts'

const HEAD_BYTES = 1024 * 1024

/** A file is binary if control codes make up more than `share` of its first `sample` characters. */
const BINARY = { sample: 8000, share: 0.05 }

/** The byte of a SQLite header that is 2 in WAL mode. */
const WRITE_VERSION = 18

/** A file to import. Its start can be inspected, and its bytes can then be read once. */
export class SourceFile {
  /** Its first megabyte as text, from the first character that is not white space. */
  readonly head: string
  readonly bytes: AsyncIterable<Uint8Array>
  /** Progress from 0 to 1, set by readers that load the whole file at once. */
  progress: number | undefined
  readonly #opening: Buffer
  readonly #rest: AsyncIterator<Uint8Array>
  readonly #path: string | undefined
  #database: ForeignDatabase | undefined

  /** A pipe has no `path`. */
  static async open(bytes: AsyncIterable<Uint8Array>, path?: string): Promise<SourceFile> {
    const rest = bytes[Symbol.asyncIterator]()
    const chunks: Uint8Array[] = []
    for (let size = 0; size < HEAD_BYTES; ) {
      const next = await rest.next()
      if (next.done) break
      chunks.push(next.value)
      size += next.value.length
    }
    return new SourceFile(Buffer.concat(chunks), rest, path)
  }

  private constructor(opening: Buffer, rest: AsyncIterator<Uint8Array>, path: string | undefined) {
    this.head = opening.toString().trimStart()
    this.#opening = opening
    this.#rest = rest
    this.#path = path
    this.bytes = (async function* () {
      yield opening
      yield* { [Symbol.asyncIterator]: () => rest }
    })()
  }

  /** Without its folder. Empty for a pipe. */
  get name(): string {
    return basename(this.#path ?? '')
  }

  /** All its bytes, for a parser that cannot stream. */
  async whole(mostBytes: number): Promise<Buffer> {
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of this.bytes) {
      size += chunk.length
      if (size > mostBytes) throw tooLarge('The file has', mostBytes)
      chunks.push(chunk)
    }
    this.progress = 0
    return Buffer.concat(chunks)
  }

  get isZip(): boolean {
    return this.head.startsWith('PK\x03\x04')
  }

  get isPdf(): boolean {
    return this.head.startsWith('%PDF-')
  }

  /** Rejects a binary file. */
  expectText(): void {
    const sample = this.head.slice(0, BINARY.sample)
    const controls = sample.match(/[^\P{Cc}\s]/gu)?.length ?? 0
    if (controls <= Math.max(2, BINARY.share * sample.length) && !this.isPdf) return
    const remedy = 'Save it as PDF, .docx, HTML, CSV or text in UTF-8.'
    throw new AsknownError('INVALID_INPUT', `The file is binary, not text. ${remedy}`)
  }

  get isDatabase(): boolean {
    return this.head.startsWith('SQLite format 3\0')
  }

  /** The file's path, for formats that need random access. */
  path(): string {
    if (this.#path !== undefined) return this.#path
    const cause = 'A zip or a database cannot be read from a pipe.'
    throw new AsknownError('INVALID_INPUT', `${cause} Name the file.`)
  }

  database(): ForeignDatabase {
    const isWal = this.#opening[WRITE_VERSION] === 2
    this.#database ??= new ForeignDatabase(this.path(), { isWal })
    return this.#database
  }

  async close(): Promise<void> {
    this.#database?.close()
    await this.#rest.return?.()
  }
}
