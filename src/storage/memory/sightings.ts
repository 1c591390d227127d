import type { Sighting } from '../../model/anchors/anchor.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** Sightings of one memory that were taken together: when it was saved, or by the revalidation numbered `mark`. */
export interface Look {
  memory: string
  mark?: number
  sightings: readonly Sighting[]
}

export interface StoredSighting extends Sighting {
  memory: string
  /** 0 if it was made with the memory. */
  mark: number
}

export class Sightings extends Table<MemorySchema> {
  insert(looks: readonly Look[]): void {
    const rows = looks.flatMap(({ memory, mark = 0, sightings }) =>
      sightings.map(
        ({ anchor, repository, path, type, file, content, code, commit }, position) => ({
          ...{ tenant: this.tenant, memory, mark, position, anchor, repository, path },
          file_digest: file ?? null,
          content_digest: content ?? null,
          code_digest: code ?? null,
          type: type ?? null,
          commit_id: commit ?? null,
        }),
      ),
    )
    this.insertRows('sightings', rows, (some) => this.sql.insertInto('sightings').values(some))
  }

  /** Each memory's sightings are returned oldest first. */
  async find(by: 'memory' | 'repository', values: readonly string[]): Promise<StoredSighting[]> {
    if (values.length === 0) return []
    const rows = await this.selectFrom('sightings')
      .selectAll()
      .where(this.dialect.oneOf(by, values))
      .execute()
    return rows
      .sort((a, b) => a.mark - b.mark || a.position - b.position)
      .map(({ memory, mark, anchor, repository, path, ...row }) => ({
        ...{ memory, mark, anchor, repository, path },
        file: row.file_digest ?? undefined,
        content: row.content_digest ?? undefined,
        code: row.code_digest ?? undefined,
        type: row.type ?? undefined,
        commit: row.commit_id ?? undefined,
      }))
  }

  async remove(memories: readonly string[]): Promise<void> {
    await this.removeAmong('sightings', 'memory', memories)
  }
}
