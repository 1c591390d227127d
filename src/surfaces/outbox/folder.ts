import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { AsknownError, codeOf, isFault, messageOf } from '../../model/errors.ts'
import { inDigits } from '../../model/limits.ts'
import { newKey } from '../client/encode.ts'
import { upgraded } from './redacted-copy.ts'
import { isTicket, savedWrite, type Write } from './write.ts'

const MOST_WRITES = 10_000

/** How many of the latest delivered writes keep a mapping from provisional ids to real ids. */
const MOST_ALIASES = 10_000

/** In milliseconds. An unfinished file older than this was abandoned. */
const LONGEST_SAVE = 60_000

const savedFates = z.array(z.tuple([z.string(), z.string().nullable()]))

export type Tray = 'waiting' | 'refused'

export interface WriteFile {
  tray: Tray
  name: string
}

/**
 * An outbox's files: one for each write, named so that they sort in order. Each file is written
 * atomically, and each write has idempotency keys and is sent in order, so several processes can share
 * the folder and deliver without a lock.
 */
export class OutboxFolder {
  readonly #path: string
  readonly #ids = new Map<string, string | null>()
  /** The provisional ids that were read from each file in `delivered`. */
  readonly #learned = new Map<string, string[]>()

  constructor(path: string) {
    this.#path = path
    this.#using(() => {
      for (const part of ['waiting', 'refused', 'delivered', 'senders', 'unfinished'])
        mkdirSync(join(path, part), { recursive: true, mode: 0o700 })
      sync(path)
    })
  }

  /** Oldest first. */
  places(tray: Tray): WriteFile[] {
    return this.#list(tray).map((name) => ({ tray, name }))
  }

  /** Undefined if another process has delivered it meanwhile. */
  read({ tray, name }: WriteFile): Write | undefined {
    return this.#load(join(tray, name), savedWrite)
  }

  /** The write is durable when this returns. */
  add(write: Write): void {
    const names = this.#list('waiting')
    if (names.length >= MOST_WRITES) {
      const cause = `The server is away, and the outbox is full with ${inDigits(MOST_WRITES)} writes.`
      throw new AsknownError('UNAVAILABLE', `${cause} Try again when the server is back.`)
    }
    // Sort after the last write, even if the clock has been set back.
    const place = Math.max(Date.now(), Number.parseInt(names.at(-1) ?? '0', 10) + 1)
    this.save({ tray: 'waiting', name: nameAt(place) }, write)
  }

  save({ tray, name }: WriteFile, write: Write): void {
    this.#save(join(tray, name), write)
  }

  remove({ tray, name }: WriteFile): void {
    this.#using(() => {
      rmSync(join(this.#path, tray, name), { force: true })
      sync(join(this.#path, tray))
    })
  }

  /** Records the outcome for each provisional id: the real id, or null if the memory was dropped. */
  noteIds(fates: readonly (readonly [ticket: string, id: string | null])[]): void {
    if (fates.length === 0) return
    const name = nameAt(Date.now())
    this.#save(join('delivered', name), fates)
    this.#learn(name)
  }

  /** Undefined if the write is still queued, or if `ticket` is not a provisional id. */
  idOf(ticket: string): string | null | undefined {
    // Another process may have delivered it.
    if (isTicket(ticket) && !this.#ids.has(ticket)) this.refresh()
    return this.knownIdOf(ticket)
  }

  /** As `idOf`, as of the last `refresh`. */
  knownIdOf(ticket: string): string | null | undefined {
    return this.#ids.get(ticket)
  }

  refresh(): void {
    const names = new Set(this.#list('delivered'))
    for (const name of names) if (!this.#learned.has(name)) this.#learn(name)
    for (const [name, tickets] of this.#learned) {
      if (names.has(name)) continue
      for (const ticket of tickets) this.#ids.delete(ticket)
      this.#learned.delete(name)
    }
  }

  /** A hash of the sender's identity, once the server has reported it. */
  identityOf(sender: string): string | undefined {
    return this.#load(join('senders', `${sender}.json`), z.string())
  }

  noteIdentity(sender: string, identity: string): void {
    this.#save(join('senders', `${sender}.json`), identity)
  }

  /** Redacts secrets from the files that version 0.1 wrote. A damaged file is skipped here, and reported on delivery. */
  upgrade(): void {
    for (const place of [...this.places('waiting'), ...this.places('refused')]) {
      try {
        const write = this.read(place)
        if (write && !write.ownKeys) this.save(place, upgraded(write))
      } catch (error) {
        if (!isFault(error)) throw error
      }
    }
  }

  /** Deletes files that a crash left half written (they were never acknowledged), and the oldest id mappings. */
  tidy(): void {
    const pathsIn = (part: string): string[] =>
      this.#list(part).map((name) => join(this.#path, part, name))
    const isOld = (path: string): boolean =>
      Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)) >
      LONGEST_SAVE
    const spent = [
      ...pathsIn('unfinished').filter(isOld),
      ...pathsIn('delivered').slice(0, -MOST_ALIASES),
    ]
    for (const path of spent) this.#using(() => rmSync(path, { force: true }))
  }

  #learn(name: string): void {
    const fates = this.#load(join('delivered', name), savedFates) ?? []
    for (const [ticket, id] of fates) this.#ids.set(ticket, id)
    this.#learned.set(
      name,
      fates.map(([ticket]) => ticket),
    )
  }

  #list(part: string): string[] {
    const names = this.#using(() => readdirSync(join(this.#path, part)))
    return names.filter((name) => /^[\da-f-]+\.json$/.test(name)).sort()
  }

  #load<T>(file: string, shape: z.ZodType<T>): T | undefined {
    const path = join(this.#path, file)
    try {
      return shape.parse(JSON.parse(readFileSync(path, 'utf8')))
    } catch (cause) {
      if (codeOf(cause) === 'ENOENT') return undefined
      throw new AsknownError('CORRUPT', `${path} cannot be read. Repair it, or move it away.`)
    }
  }

  #save(file: string, value: unknown): void {
    const [draft, path] = [
      join(this.#path, 'unfinished', `${newKey()}.json`),
      join(this.#path, file),
    ]
    this.#using(() => {
      try {
        writeFileSync(draft, JSON.stringify(value), { mode: 0o600, flush: true })
        renameSync(draft, path)
      } finally {
        rmSync(draft, { force: true })
      }
      sync(join(path, '..'))
    })
  }

  #using<T>(work: () => T): T {
    try {
      return work()
    } catch (cause) {
      const message = `The outbox in ${this.#path} cannot be used. ${messageOf(cause)}`
      throw new AsknownError('UNAVAILABLE', message, { cause })
    }
  }
}

function nameAt(place: number): string {
  return `${String(place).padStart(16, '0')}-${newKey()}.json`
}

/** A new or removed name is durable only once its folder is synced, which Windows does not offer. */
function sync(folder: string): void {
  if (process.platform === 'win32') return
  const descriptor = openSync(folder, 'r')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}
