import { hash } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder, dropUnused } from '../../integrations/machine/cache.ts'
import { LIMITS } from '../../model/limits.ts'
import type { HookEvent } from './event.ts'

const FOLDER = cacheFolder('conversations')

type Entry =
  | 'shown'
  | 'cut'
  | 'stale'
  | 'compacted'
  | 'bookmark'
  | 'turn'
  | 'root'
  | 'edited'
  | 'handoff'
  | 'erased'

/**
 * State that one conversation's hook processes share. The file contains only ids, numbers and paths.
 * It is append-only, since hooks may run concurrently.
 */
export class Conversation {
  readonly #file: string | undefined
  readonly #lines: string[]

  constructor(
    store: string,
    { session_id: id, agent_id: subagent }: Pick<HookEvent, 'session_id' | 'agent_id'>,
  ) {
    this.#file = id && join(FOLDER, hash('sha256', JSON.stringify([store, id, subagent]), 'hex'))
    const isKnown = this.#file && existsSync(this.#file)
    this.#lines = isKnown ? readFileSync(this.#file, 'utf8').split('\n') : []
  }

  static dropOld(): void {
    dropUnused(FOLDER)
  }

  /** The ids recorded since the last compaction: memories shown in full, shown as excerpts, or reported as stale. */
  inContext(entry: 'shown' | 'cut' | 'stale'): string[] {
    const start = this.#lines.findLastIndex((line) => line.startsWith('compacted')) + 1
    return valuesOf(entry, this.#lines.slice(start)).slice(-LIMITS.batch)
  }

  /** What was noted under an entry, oldest first. */
  noted(entry: Entry): string[] {
    return valuesOf(entry, this.#lines)
  }

  note(entry: Entry, values: readonly (string | number)[]): void {
    const lines = values.map((value) => `${entry} ${value}`)
    this.#lines.push(...lines)
    if (!this.#file || lines.length === 0) return
    mkdirSync(FOLDER, { recursive: true, mode: 0o700 })
    appendFileSync(this.#file, `${lines.join('\n')}\n`, { mode: 0o600 })
  }
}

function valuesOf(entry: Entry, lines: readonly string[]): string[] {
  return lines.flatMap((line) => (line.startsWith(`${entry} `) ? line.slice(entry.length + 1) : []))
}
