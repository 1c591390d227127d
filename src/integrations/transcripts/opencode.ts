import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Step } from '../../model/coding/step.ts'
import { groupBy } from '../../model/collections.ts'
import { ForeignDatabase } from '../../storage/sqlite/foreign-database.ts'
import { folderIn } from '../hosts/folders.ts'
import { parsed } from './lines.ts'
import { saidBy } from './said.ts'
import { deedsOfCall, fieldsOf } from './tool-calls.ts'

/** OpenCode's database of all conversations, opened on first use. */
export class OpenCodeStore {
  readonly #path = join(folderIn('XDG_DATA_HOME', '.local', 'share'), 'opencode', 'opencode.db')
  #opened: ForeignDatabase | undefined

  /** The user's conversations, excluding those of subagents. */
  conversations(): { id: string; folder: string; updatedAt: number }[] {
    return this.#rows('session', ['id', 'parent_id', 'directory', 'time_updated'])
      .filter(({ parent_id }) => !parent_id)
      .map((row) => ({
        id: String(row.id),
        folder: String(row.directory),
        updatedAt: Number(row.time_updated),
      }))
  }

  stepsOf(id: string): Step[] {
    const own = { column: 'session_id', value: id }
    const parts = groupBy(
      this.#rows('part', ['id', 'message_id', 'data'], own),
      ({ message_id }) => message_id,
    )
    return this.#rows('message', ['id', 'time_created', 'data'], own).flatMap((message) => {
      const { role, summary } = parsed(String(message.data))
      if ((role !== 'user' && role !== 'assistant') || summary === true) return []
      const blocks = (parts.get(message.id) ?? []).map(({ data }) => parsed(String(data)))
      const calls = blocks.flatMap(({ tool, state }) => deedsOfCall(tool, fieldsOf(state).input))
      return [...saidBy(role, blocks), ...calls].map((deed) => ({
        ...deed,
        at: Number(message.time_created),
      }))
    })
  }

  close(): void {
    this.#opened?.close()
  }

  /** OpenCode's ids sort by time. */
  #rows(...query: Parameters<ForeignDatabase['rows']>): Record<string, unknown>[] {
    if (!existsSync(this.#path)) return []
    this.#opened ??= new ForeignDatabase(this.#path, { isWal: true })
    return [...this.#opened.rows(...query)].sort((a, b) => (String(a.id) < String(b.id) ? -1 : 1))
  }
}
