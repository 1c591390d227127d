import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import { type ChainLink, genesis, type Head, headAt } from '../../model/audit/chain.ts'
import type { EventDetail } from '../../model/audit/event.ts'
import { idsOf, unique } from '../../model/collections.ts'
import { isWholeTenant, type LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { scopeWithin } from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import { type AuditSchema, IS_IN_LEDGER } from './schema.ts'
import { Stretches } from './stretches.ts'

export interface EventFilter {
  /** Only what was done from within this scope. */
  scope: LocalScope
  actor?: string | undefined
  action?: string | undefined
  /** A well-formed memory id. */
  memory?: string | undefined
  /** The keyed hash of a recall's label. */
  label?: string
  id?: string
  refused?: boolean | undefined
  /** Only events whose detail has (`having`) or lacks (`lacking`) this field. */
  having?: keyof EventDetail
  lacking?: keyof EventDetail
  since?: Instant | undefined
  until?: Instant | undefined
}

export interface LogProgress {
  head: Head
  /** The highest commit number in the log. A store with a lower number has lost commits. */
  lastCommit: number
}

const LINKS_PER_PAGE = 500
const COMMITMENT_LENGTH = 43

const LINK_COLUMNS = [
  'version',
  'seq',
  'id',
  'at',
  'action',
  'outcome',
  'actor',
  'role',
  'scope',
  'detail',
  'hash',
] as const

const eb = expressionBuilder<AuditSchema, 'events'>()

export const IN_LEDGER = sql.raw<SqlBool>(IS_IN_LEDGER)

/** Commits reach the log in any order. */
const HIGHER_COMMIT = sql<number>`
  case when excluded.last_commit > heads.last_commit
  then excluded.last_commit else heads.last_commit end`
const HAS_REFUSAL = eb.or([eb('outcome', '!=', 'ok'), eb('detail', 'like', '%"refused":%')])

export class Events extends Table<AuditSchema> {
  async head(): Promise<Head> {
    return (await this.progress()).head
  }

  async progress(): Promise<LogProgress> {
    const [row] = await this.prepared('heads.progress', {}, ({ tenant }) =>
      this.sql
        .selectFrom('heads')
        .select(['size', 'hash', 'last_commit'])
        .where('tenant', '=', tenant),
    )
    if (!row) return { head: genesis(this.tenant), lastCommit: 0 }
    return { head: { size: row.size, hash: row.hash }, lastCommit: row.last_commit }
  }

  /**
   * Where to append the next event. Normally this is the head. If rows were inserted after the head by tampering,
   * they are skipped without being linked to, so the log keeps working and verification still reports them.
   */
  async end(): Promise<Head> {
    const [found] = await this.prepared('events.end', {}, ({ tenant }) => {
      const head = this.sql.selectFrom('heads').where('tenant', '=', tenant)
      const events = this.sql.selectFrom('events').where('tenant', '=', tenant)
      return this.sql.selectNoFrom([
        head.select('size').as('size'),
        head.select('hash').as('hash'),
        events.select('seq').orderBy('seq', 'desc').limit(sql.lit(1)).as('last'),
      ])
    })
    const { size, hash, last } = found ?? {}
    return { size: Math.max(size ?? 0, last ?? 0), hash: hash ?? genesis(this.tenant).hash }
  }

  /** Whether the chain passes through `head`. */
  async includes(head: Head): Promise<boolean> {
    if (head.size === 0) return true
    const link = await this.at(head.size)
    return link ? link.hash === head.hash : new Stretches(this.transaction).includes(head)
  }

  async at(seq: number): Promise<ChainLink | undefined> {
    const [link] = await this.#select(eb('seq', '=', seq), 'asc', 1)
    return link
  }

  async byId(id: string): Promise<ChainLink | undefined> {
    return this.sql
      .selectFrom('events')
      .select(LINK_COLUMNS)
      .where((eb) => eb.and({ tenant: this.tenant, id }))
      .executeTakeFirst()
  }

  async knownIds(ids: readonly string[]): Promise<Set<string>> {
    const rows = await this.prepared('events.knownIds', { ids }, ({ tenant, ids }) =>
      this.sql
        .selectFrom('events')
        .select('id')
        .where('tenant', '=', tenant)
        .where(this.dialect.oneOf('id', ids)),
    )
    return new Set(idsOf(rows))
  }

  /** `commit` is the highest commit number among the events, if they come from store commits. */
  append(links: readonly ChainLink[], commit = 0): void {
    const last = links.at(-1)
    if (!last) return
    const rows = links.map((link) => ({ tenant: this.tenant, ...link }))
    this.insertRows('events', rows, (some) => this.sql.insertInto('events').values(some))
    this.send('heads.save', { ...headAt(last), commit }, ({ tenant, commit, ...head }) =>
      this.sql
        .insertInto('heads')
        .values({ tenant, ...head, synced_size: sql.lit(0), last_commit: commit })
        .onConflict((conflict) =>
          conflict.column('tenant').doUpdateSet({ ...head, last_commit: HIGHER_COMMIT }),
        ),
    )
  }

  /**
   * An optimistic `append` in one flight, for links computed from a cached head. Does nothing and returns false
   * unless the chain still ends at `after`, none of the events is in it yet, and all their names exist.
   */
  appendIfUnmoved(after: Head, links: readonly ChainLink[], commit = 0): Promise<boolean> {
    const next = headAt(links.at(-1) as ChainLink)
    const names = unique(links.flatMap(({ actor, scope }) => [actor, scope]))
    const values = {
      after,
      next,
      commit,
      ids: idsOf(links),
      names,
      count: names.length,
    }
    const moved = this.prepared('heads.move', values, ({ tenant, after, ...given }) => {
      const events = this.sql.selectFrom('events').select('seq').where('tenant', '=', tenant)
      const named = this.sql
        .selectFrom('names')
        .select(({ fn }) => fn.countAll<number>().as('count'))
        .where('tenant', '=', tenant)
        .where(this.dialect.oneOf('id', given.names))
      const higher = sql<number>`case when last_commit > ${given.commit} then last_commit else ${given.commit} end`
      return this.sql
        .updateTable('heads')
        .set({ ...given.next, last_commit: higher })
        .where((eb) => eb.and({ tenant, ...after }))
        .where(({ not, exists }) => not(exists(events.where('seq', '>', after.size))))
        .where(({ not, exists }) => not(exists(events.where(this.dialect.oneOf('id', given.ids)))))
        .where(named, '=', given.count)
        .returning('size')
    })
    for (const link of links) {
      this.send('events.appendIfMoved', { link, next }, ({ tenant, link, next }) =>
        this.sql
          .insertInto('events')
          .columns(['tenant', ...LINK_COLUMNS])
          .expression(
            this.sql
              .selectFrom('heads')
              .select(['tenant', ...LINK_COLUMNS.map((name) => eb.val(link[name]).as(name))])
              .where('tenant', '=', tenant)
              .where('hash', '=', next.hash),
          )
          // Another process may have made the very same links.
          .onConflict((conflict) => conflict.doNothing()),
      )
    }
    return moved.then((rows) => rows.length > 0)
  }

  /** Removes and returns the events from position `from` on, so that the caller can relink them. */
  async detach(from: number): Promise<ChainLink[]> {
    const tail: ChainLink[] = []
    for await (const page of this.#pages(eb.lit(true), from - 1)) tail.push(...page)
    if (tail.length === 0) return []
    await this.deleteFrom('events').where('seq', '>=', from).execute()
    return tail
  }

  /** A dummy write, so that a durable commit really syncs, and so flushes the earlier non-durable commits. */
  async markSynced(): Promise<void> {
    await this.updateTable('heads')
      .set((update) => ({ synced_size: update.ref('size') }))
      .execute()
  }

  /** The events after a position, oldest first. With `after` 0 this is every row, even one with a position below 1. */
  pages(after = 0): AsyncGenerator<ChainLink[]> {
    return this.#pages(eb.lit(true), after || Number.MIN_SAFE_INTEGER)
  }

  /** The erasures and changes of rules after a position, oldest first. */
  ledger(after: number): AsyncGenerator<ChainLink[]> {
    return this.#pages(IN_LEDGER, after)
  }

  /** The latest event that stored a memory. */
  async lastWrite(): Promise<ChainLink | undefined> {
    // A duplicate has `null` in place of a commitment.
    const stores = eb.or([
      eb('detail', 'like', '%"commitments":["%'),
      eb('detail', 'like', `%"commitments":[%null,"${'_'.repeat(COMMITMENT_LENGTH)}"%`),
    ])
    const [link] = await this.#select(stores, 'desc', 1)
    return link
  }

  /** Newest first. */
  search(filter: EventFilter, before: number | undefined, limit: number): Promise<ChainLink[]> {
    const earlier = eb('seq', '<', before ?? Number.MAX_SAFE_INTEGER)
    return this.#select(eb.and([this.#passes(filter), earlier]), 'desc', limit)
  }

  /** Oldest first. */
  async *matching(filter: EventFilter, after = 0): AsyncGenerator<ChainLink> {
    for await (const page of this.#pages(this.#passes(filter), after)) yield* page
  }

  #passes(filter: EventFilter): Expression<SqlBool> {
    const { scope, actor, action, memory, refused, having, lacking, since, until } = filter
    const names = this.selectFrom('names').select('id')
    const conditions: (Expression<SqlBool> | false)[] = [
      !isWholeTenant(scope) && eb('scope', 'in', names.where(scopeWithin(scope))),
      actor !== undefined && eb('actor', 'in', names.where('actor', '=', actor)),
      action !== undefined && eb('action', '=', action),
      // Search the hashed text itself, because a separate index could be tampered with undetected.
      memory !== undefined && eb('detail', 'like', `%"${memory}"%`),
      filter.id !== undefined && eb('id', '=', filter.id),
      filter.label !== undefined && eb('detail', 'like', `%"label":"${filter.label}"%`),
      having !== undefined && eb('detail', 'like', `%"${having}":%`),
      lacking !== undefined && eb('detail', 'not like', `%"${lacking}":%`),
      refused !== undefined && (refused ? HAS_REFUSAL : eb.not(HAS_REFUSAL)),
      since !== undefined && eb('at', '>=', since),
      until !== undefined && eb('at', '<', until),
    ]
    return eb.and(conditions.filter((condition) => condition !== false))
  }

  async *#pages(condition: Expression<SqlBool>, start: number): AsyncGenerator<ChainLink[]> {
    for (let after: number | undefined = start; after !== undefined; ) {
      const next: Expression<SqlBool> = eb.and([condition, eb('seq', '>', after)])
      const page = await this.#select(next, 'asc', LINKS_PER_PAGE)
      yield page
      after = page[LINKS_PER_PAGE - 1]?.seq
    }
  }

  #select(
    condition: Expression<SqlBool>,
    order: 'asc' | 'desc',
    limit: number,
  ): Promise<ChainLink[]> {
    return this.selectFrom('events')
      .select(LINK_COLUMNS)
      .where(condition)
      .orderBy('seq', order)
      .limit(limit)
      .execute()
  }
}
