import { type SqlBool, sql } from 'kysely'
import type { Claim } from '../../model/facts/claim.ts'
import type { Instant } from '../../model/time.ts'
import { contains } from '../sql/contains.ts'
import { Table } from '../sql/table.ts'
import type { PageRequest } from './memories.ts'
import { IS_NOT_FOLLOWED, OldVersions } from './old-versions.ts'
import { type ClaimRow, flag, type MemorySchema } from './schema.ts'

interface ClaimFilter {
  /** Leaves out the claims that start earlier. */
  since?: Instant | undefined
  withoutOldVersions?: boolean | undefined
}

export class Claims extends Table<MemorySchema> {
  /** The claims that this transaction has made. */
  readonly journal: Claim[] = []

  insert(claims: readonly Claim[]): void {
    for (const claim of claims) this.journal.push(claim)
    const rows = claims.map((claim) => toRow(this.tenant, claim))
    this.insertRows('claims', rows, (some) => this.sql.insertInto('claims').values(some))
  }

  /** In the order in which they were made. */
  async find(
    by: 'memory' | 'topic' | 'fact',
    values: readonly string[],
    { since = Number.MIN_SAFE_INTEGER, withoutOldVersions = false }: ClaimFilter = {},
  ): Promise<Claim[]> {
    if (values.length === 0) return []
    const rows = await this.prepared(
      `claims by ${by} ${withoutOldVersions}`,
      { values, since },
      (given) =>
        this.sql
          .selectFrom('claims')
          .selectAll()
          .where('tenant', '=', given.tenant)
          .where(this.dialect.oneOf(by, given.values))
          .where('valid_from', '>=', given.since)
          .$if(withoutOldVersions, (query) => query.where(IS_NOT_FOLLOWED)),
    )
    return rows.map(toClaim).sort((a, b) => a.seq - b.seq)
  }

  /**
   * The first unerased claim on these facts for each scope and condition, among those numbered below `before`. With
   * `values`, returns the first claim for each of those values and each origin too.
   */
  async firstOfEach(
    facts: readonly string[],
    { before, values }: { before: number; values?: readonly string[] },
  ): Promise<Claim[]> {
    const firsts = this.selectFrom('claims')
      .select(({ fn }) => fn.min('seq').as('seq'))
      .where(this.dialect.oneOf('fact', facts))
      .where('erased', '=', 0)
      .where('seq', '<', before)
      .where(values ? this.dialect.oneOf('value', values) : sql<SqlBool>`true`)
      .groupBy(values ? ['topic', 'conditions', 'value', 'origin'] : ['topic', 'conditions'])
    const rows = await this.selectFrom('claims').selectAll().where('seq', 'in', firsts).execute()
    return rows.map(toClaim).sort((a, b) => a.seq - b.seq)
  }

  /** The last claim on each subject's key on each of the shelves, newest first. */
  async latestOfEachKey(
    shelves: readonly number[],
    {
      knownAt,
      before,
      limit,
      search,
    }: Pick<PageRequest, 'knownAt' | 'before' | 'limit'> & { search?: string | undefined },
  ): Promise<Claim[]> {
    const latest = this.sql
      .selectFrom('memories')
      .innerJoin('claims', (join) =>
        join.onRef('claims.tenant', '=', 'memories.tenant').onRef('claims.memory', '=', 'id'),
      )
      .select(({ fn }) => fn.max('claims.seq').as('seq'))
      .where('memories.tenant', '=', this.tenant)
      .where(this.dialect.oneOf('shelf', shelves))
      .where(sql<SqlBool>`claim_count > 0`)
      .where('claims.recorded_at', '<=', knownAt)
      .groupBy(['shelf', 'fact'])
    const rows = await this.selectFrom('claims')
      .selectAll()
      .where('seq', 'in', latest)
      .$if(search !== undefined, (all) =>
        all.where(contains(sql`subject || ' ' || key`, search ?? '')),
      )
      .where('seq', '<', before ?? Number.MAX_SAFE_INTEGER)
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute()
    return rows.map(toClaim)
  }

  /** Only erasure does this. */
  async remove(claims: readonly Claim[]): Promise<void> {
    if (claims.length === 0) return
    new OldVersions(this.transaction).reconsider(claims.map(({ memory }) => memory))
    const seqs = claims.map(({ seq }) => seq)
    await this.removeAmong('claims', 'seq', seqs)
  }
}

function toRow(tenant: string, claim: Claim): ClaimRow {
  const { validFrom, validUntil, recordedAt, commit, value, ...same } = claim
  return {
    ...same,
    tenant,
    value: value ?? null,
    valid_from: validFrom,
    valid_until: validUntil ?? null,
    recorded_at: recordedAt,
    commit_number: commit ?? null,
    held: flag(claim.held),
    private: flag(claim.private),
    erased: flag(claim.erased),
  }
}

function toClaim(row: ClaimRow): Claim {
  return {
    seq: row.seq,
    memory: row.memory,
    fact: row.fact,
    topic: row.topic,
    depth: row.depth,
    subject: row.subject,
    key: row.key,
    op: row.op,
    value: row.value ?? undefined,
    conditions: row.conditions,
    priority: row.priority,
    origin: row.origin,
    validFrom: row.valid_from,
    validUntil: row.valid_until ?? undefined,
    recordedAt: row.recorded_at,
    commit: row.commit_number ?? undefined,
    held: row.held === 1,
    private: row.private === 1,
    erased: row.erased === 1,
  }
}
