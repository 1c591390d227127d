import { randomBytes } from 'node:crypto'
import { type Handle, open, type Store } from 'asknown'
import pg from 'pg'
import { median, ratio, sideBySide } from './measure.ts'
import type { Workload } from './speed.ts'

const USERS = 50
const MEMORIES_EACH = 20
/** How many times over the users are copied for the large tenant. */
const COPIES = 1000
const SECONDS = 5

const as = (store: Store, tenant: string, user: string): Handle =>
  store.as({ actor: 'bench', role: 'owner', scope: { tenant, user } })

/** Scale, throughput and round trips, in schemas of their own that are dropped afterwards. */
export async function reportPostgres(url: string, workload: Workload): Promise<void> {
  const bench = new Bench(url, workload)
  try {
    console.log(`\n${await bench.version()}`)
    await bench.roundTrips()
    await bench.throughput()
    await bench.scale()
  } finally {
    await bench.close()
  }
}

class Bench {
  readonly #url: string
  readonly #workload: Workload
  readonly #admin: pg.Pool
  readonly #schemas: string[] = []
  readonly #secret = randomBytes(32).toString('hex')

  constructor(url: string, workload: Workload) {
    this.#url = url
    this.#workload = workload
    this.#admin = new pg.Pool({ connectionString: url, max: 16 })
  }

  async version(): Promise<string> {
    return `PostgreSQL ${(await this.#admin.query('show server_version')).rows[0].server_version}`
  }

  async roundTrips(): Promise<void> {
    const pool = new pg.Pool({ connectionString: this.#url })
    let trips = 0
    // A client drains once for each round trip, since each is awaited before the next.
    pool.on('connect', (client) => client.on('drain', () => trips++))
    const store = await this.#open(this.#newSchema(), pool)
    const memory = as(store, 'default', 'one')
    await memory.rememberAll(this.#workload.notes(1000))
    const typical = async (
      jobs: readonly string[],
      run: (job: string) => Promise<unknown>,
    ): Promise<number> => {
      const counts: number[] = []
      for (const job of jobs) {
        trips = 0
        await run(job)
        counts.push(trips)
      }
      return median(counts)
    }
    const recall = await typical(this.#workload.questions, memory.recall)
    const write = await typical(this.#workload.notes(50), memory.remember)
    console.log(`Round trips, the log's included: ${recall} in a recall, ${write} in a write`)
    await store.close()
    await pool.end()
  }

  async throughput(): Promise<void> {
    const plain = this.#newSchema()
    await this.#admin.query(
      `create schema ${plain} create table notes (id bigserial primary key, text text)`,
    )
    const rows: Record<string, object> = {}
    for (const connections of [1, 4, 16]) {
      const bare = await this.#rate(connections, (_, note) =>
        this.#admin.query(`insert into ${plain}.notes (text) values ($1)`, [note]),
      )
      const beside = (rate: number): string => `${rate} (${(rate / bare).toFixed(3)})`
      rows[`${connections} connections`] = {
        'plain inserts': bare,
        'one tenant': beside(await this.#writeRate(connections, () => 'default')),
        'a tenant each': beside(await this.#writeRate(connections, (writer) => `tenant-${writer}`)),
      }
    }
    console.log('Writes a second, and as a ratio to plain single-row inserts:')
    console.table(rows)
  }

  async scale(): Promise<void> {
    const schemas = [this.#newSchema(), this.#newSchema()] as const
    const [large, small] = [await this.#open(schemas[0]), await this.#open(schemas[1])]
    for (let user = 0; user < USERS; user++) {
      const notes = this.#workload.notes(MEMORIES_EACH)
      for (const store of [large, small])
        await as(store, 'default', `user-${user}`).rememberAll(notes)
    }
    await this.#admin.query(multiplyUsers(schemas[0]))
    for (const schema of schemas)
      await this.#admin.query(
        `analyze ${schema}.shelves, ${schema}.memories, ${schema}.postings, ${schema}.decks, ${schema}_audit.names`,
      )

    const ask = (store: Store) => (question: string) =>
      as(store, 'default', 'user-25').recall(question)
    const timings = await sideBySide(this.#workload.questions, ask(large), ask(small))
    console.log(
      `One user's recall among ${(USERS * COPIES).toLocaleString('en')} users / among ${USERS}: ${ratio(timings)}`,
    )
    await large.close()
    await small.close()
  }

  async close(): Promise<void> {
    for (const schema of this.#schemas)
      await this.#admin.query(
        `drop schema if exists ${schema}, ${schema}_audit, ${schema}_learn cascade`,
      )
    await this.#admin.end()
  }

  /** Each writer is a store of its own on a pool of one connection, as separate servers would be. */
  async #writeRate(connections: number, tenantOf: (writer: number) => string): Promise<number> {
    const schema = this.#newSchema()
    const pools = Array.from(
      { length: connections },
      () => new pg.Pool({ connectionString: this.#url, max: 1 }),
    )
    const stores = await Promise.all(pools.map((pool) => this.#open(schema, pool)))
    const handles = stores.map((store, writer) => as(store, tenantOf(writer), `user-${writer}`))
    const rate = await this.#rate(connections, async (writer, note) =>
      handles[writer]?.remember(note),
    )
    for (const store of stores) await store.close()
    for (const pool of pools) await pool.end()
    return rate
  }

  async #rate(
    writers: number,
    write: (writer: number, note: string) => Promise<unknown>,
  ): Promise<number> {
    const start = performance.now()
    let done = 0
    const keepWriting = async (_: unknown, writer: number): Promise<void> => {
      for (; performance.now() < start + SECONDS * 1000; done++)
        await write(writer, this.#workload.notes(1).join())
    }
    await Promise.all(Array.from({ length: writers }, keepWriting))
    return Math.round((done * 1000) / (performance.now() - start))
  }

  #open(schema: string, location: string | pg.Pool = this.#url): Promise<Store> {
    return open({ location, schema, secret: this.#secret })
  }

  #newSchema(): string {
    const schema = `bench_${randomBytes(6).toString('hex')}`
    this.#schemas.push(schema)
    return schema
  }
}

/** Copies the users' rows under new names and numbers. Writing a million memories would take long. */
function multiplyUsers(schema: string): string {
  const copies = `generate_series(1, ${COPIES - 1}) as copy`
  const shelf = `shelf + copy * ${USERS}`
  return `
    begin;
    set local search_path = ${schema}, ${schema}_audit;
    set local asknown.tenant = 'default';
    insert into shelves
      select tenant, id + copy * ${USERS}, scope_user || '-' || copy, '', '', '', private, slots
      from ${copies}, shelves;
    insert into memories
      select tenant, seq + copy * ${USERS * MEMORIES_EACH}, id || copy, ${shelf}, slot, written_from,
        digest || copy, salt, kind, importance, confidence, actor, origin, speaker, thread,
        observed_at, valid_from, valid_until, recorded_at, claim_count, ref, anchors, form_type,
        form, tags, metadata, text
      from ${copies}, memories;
    insert into postings select tenant, ${shelf}, block, term, list from ${copies}, postings;
    insert into fresh_entries select tenant, ${shelf}, slot, terms from ${copies}, fresh_entries;
    insert into decks select tenant, ${shelf}, deck, cards from ${copies}, decks;
    insert into names
      select tenant, id || copy, salt, actor, scope_user || '-' || copy, '', '', ''
      from ${copies}, names where actor = '';
    commit;
  `
}
