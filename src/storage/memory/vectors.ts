import { groupBy, keyBy } from '../../model/collections.ts'
import { blockOf, SKETCH_SLOTS, toSketch } from '../../model/index/sketch.ts'
import { type Packed, pack, type Vector } from '../../model/index/vectors.ts'
import { together } from '../../model/together.ts'
import { Table } from '../sql/table.ts'
import type { ShelfSlot } from './memories.ts'
import type { MemorySchema, SketchRow } from './schema.ts'

export type StoredVector = ShelfSlot & { packed: Packed }

/** The vectors of memories' passages in each space. Every change here also updates the sketches. */
export class Vectors extends Table<MemorySchema> {
  /** A memory with no vectors gets one empty vector, to record that it was processed. */
  async insert(
    space: number,
    memories: readonly (ShelfSlot & { vectors: Vector[] })[],
  ): Promise<void> {
    const rows = memories.flatMap(({ shelf, slot, vectors }) =>
      (vectors.length > 0 ? vectors : [new Float32Array()]).map((vector, passage) => ({
        ...{ tenant: this.tenant, space, shelf, slot, passage },
        embedding: Buffer.from(pack(vector).buffer),
      })),
    )
    this.insertRows('vectors', rows, (some) =>
      this.sql
        .insertInto('vectors')
        .values(some)
        .onConflict((conflict) => conflict.doNothing()),
    )
    await this.#sketch(rows)
  }

  /** From every space. */
  async remove(shelf: number, slots: readonly number[]): Promise<void> {
    const removed = await this.sql
      .deleteFrom('vectors')
      .where((eb) => eb.and({ tenant: this.tenant, shelf }))
      .where(this.dialect.oneOf('slot', slots))
      .returning(['space', 'shelf', 'slot'])
      .execute()
    await this.#sketch(removed)
  }

  /** Builds all of a space's sketches, for the migration from format 1, which had none. */
  async sketchAll(space: number): Promise<void> {
    const places = await this.sql
      .selectFrom('vectors')
      .select(['space', 'shelf', 'slot'])
      .where((eb) => eb.and({ tenant: this.tenant, space, passage: 0 }))
      .execute()
    await this.#sketch(places)
  }

  sketches(
    space: number,
    shelves: readonly number[],
  ): Promise<Pick<SketchRow, 'shelf' | 'block' | 'bits'>[]> {
    return this.prepared('sketches', { space, shelves }, ({ shelves, ...here }) =>
      this.sql
        .selectFrom('sketches')
        .select(['shelf', 'block', 'bits'])
        .where((eb) => eb.and(here))
        .where(this.dialect.oneOf('shelf', shelves)),
    )
  }

  /** One flight. */
  async at(space: number, places: readonly ShelfSlot[]): Promise<StoredVector[]> {
    const found = await together(
      [...groupBy(places, ({ shelf }) => shelf)].map(([shelf, own]) => {
        const values = { space, shelf, slots: own.map(({ slot }) => slot) }
        return this.prepared('vectors.at', values, ({ slots, ...here }) =>
          this.sql
            .selectFrom('vectors')
            .select(['shelf', 'slot', 'embedding'])
            .where((eb) => eb.and(here))
            .where(this.dialect.oneOf('slot', slots)),
        )
      }),
    )
    return found
      .flat()
      .flatMap(({ shelf, slot, embedding: { buffer, byteOffset, length } }) =>
        length > 0 ? { shelf, slot, packed: new Int8Array(buffer, byteOffset, length) } : [],
      )
  }

  /** The number of the last memory that has a vector, or 0. */
  async newest(space: number): Promise<number> {
    const last = this.#memories(space, true).select('seq').orderBy('seq', 'desc').limit(1)
    return (await last.executeTakeFirst())?.seq ?? 0
  }

  /** The numbers of the first memories after this one that have no vector. */
  async lackingAfter(space: number, seq: number, limit: number): Promise<number[]> {
    const rows = await this.#memories(space, false)
      .select('seq')
      .where('seq', '>', seq)
      .orderBy('seq')
      .limit(limit)
      .execute()
    return rows.map((row) => row.seq)
  }

  /** How many memories on these shelves, up to the number `through`, have no vector. */
  async countLacking(
    space: number,
    shelves: readonly number[],
    through = Number.MAX_SAFE_INTEGER,
  ): Promise<number> {
    const { count } = await this.#memories(space, false)
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where(this.dialect.oneOf('shelf', shelves))
      .where('seq', '<=', through)
      .executeTakeFirstOrThrow()
    return count
  }

  /** Rebuilds the sketches of these slots' blocks from scratch, so that not even the mean reflects a removed vector. */
  async #sketch(places: readonly (ShelfSlot & { space: number })[]): Promise<void> {
    const blocks = keyBy(places, ({ space, shelf, slot }) => [space, shelf, blockOf(slot)].join())
    for (const { space, shelf, slot } of blocks.values()) {
      const key = { tenant: this.tenant, space, shelf, block: blockOf(slot) }
      const slots = Array.from({ length: SKETCH_SLOTS }, (_, at) => ({
        shelf,
        slot: key.block * SKETCH_SLOTS + at,
      }))
      const stored = await this.at(space, slots)
      await this.sql
        .deleteFrom('sketches')
        .where((eb) => eb.and(key))
        .execute()
      if (stored.length > 0)
        await this.sql
          .insertInto('sketches')
          .values({ ...key, bits: toSketch(stored) })
          .execute()
    }
  }

  /** The memories that have a vector, or else those that have none. */
  #memories(space: number, haveVector: boolean) {
    return this.selectFrom('memories').where(({ not, exists, selectFrom }) => {
      const has = exists(
        selectFrom('vectors')
          .select('passage')
          .where('vectors.tenant', '=', this.tenant)
          .where('vectors.space', '=', space)
          .whereRef('vectors.shelf', '=', 'memories.shelf')
          .whereRef('vectors.slot', '=', 'memories.slot'),
      )
      return haveVector ? has : not(has)
    })
  }
}
