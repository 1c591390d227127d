import * as z from 'zod'
import { parseDetail, verification } from '../../model/audit/event.ts'
import { idsOf, unique } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { isInForce, type Rule } from '../../model/rules/rule.ts'
import { isoTime, toIso } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { contentsOf } from '../runtime/runtime.ts'
import { retentionRule } from './retention/rules.ts'
import { stated } from './rules/listing.ts'
import { distrusted } from './trust/actors.ts'

const NOTICE =
  'These are technical facts for a review. Asknown cannot classify the risk of a system that uses ' +
  'it, and cannot certify compliance with the GDPR, the EU AI Act or any other law.'

const STORED_AS =
  'Memories are stored as plain text. Asknown does not encrypt them, so that is up to the disk or ' +
  'the database. Secrets that it recognises are redacted before they are stored.'

const when = isoTime.nullable()

const report = z.object({
  notice: z.string(),
  at: isoTime,
  tenant: z.string(),
  data: z.object({
    engine: z.enum(['sqlite', 'postgres']),
    /** Where the store and its log are, without any password. */
    location: z.string(),
    audit: z.string(),
    encrypted: z.boolean(),
    storedAs: z.string(),
    memories: z.int(),
    private: z.int(),
    users: z.int(),
    lastBackup: when,
  }),
  /** What this process sends out of the machine, besides its answers to its callers. */
  leavesMachine: z.array(z.string()),
  /** The models that rank, embed or extract. */
  models: z.array(z.string()),
  access: z.object({ rules: z.int(), restrictions: z.int() }),
  /** How many writers are on probation or blocked. */
  writers: z.object({ probation: z.int(), blocked: z.int() }),
  retention: z.object({
    /** The first 100. With none, memories are kept until they are erased. */
    rules: z.array(retentionRule),
    holds: z.int(),
    lastRun: when,
  }),
  erasure: z.object({
    /** Whether an erasure's bytes are still to be cleared, and where no erasure reaches. */
    unfinished: z.boolean(),
    remains: z.array(z.string()),
  }),
  audit: z.object({
    events: z.int(),
    /** The public key that verifies checkpoints and receipts. */
    key: z.string(),
    /** The earlier signing keys, oldest first. */
    formerKeys: z.array(z.string()),
    lastCheckpoint: when,
    lastVerification: verification.extend({ at: isoTime }).nullable(),
  }),
})
export type Posture = z.output<typeof report>

export const posture = operation({
  name: 'posture',
  summary: 'Report facts for a legal review',
  args: [],
  permission: 'audit',
  wholeTenant: true,
  input: z.strictObject({}),
  output: report,
  async run(_, call) {
    const { places, models } = call.runtime
    const { embedder } = models.space ?? {}
    const { reranker, extractor, narrator } = models
    const remote = [
      !places.store.isLocal && `Memories go to ${places.store.name}, if that is another machine.`,
      !places.log.isLocal && `Audit events go to ${places.log.name}, if that is another machine.`,
      embedder?.local === false &&
        `Queries, and memories that are not private, go to ${embedder.name}.`,
      reranker?.local === false &&
        `Queries, and their best matches that are not private, go to ${reranker.name}.`,
      extractor?.local === false && `Captured turns that are not private go to ${extractor.name}.`,
      narrator?.local === false &&
        `Views with nothing private go to ${narrator.name}, if prose is asked for.`,
    ]
    const { lastBackup, lastRun, ...audit } = await fromLog(call)
    return call.read(async (tables) => {
      const now = call.present.clock
      const { rulebook } = call.access
      const count = (type: Rule['type']): number =>
        rulebook.of(type).filter((rule) => isInForce(rule, now)).length
      const rules = rulebook.of('retention').slice(0, LIMITS.relatives)
      return {
        notice: NOTICE,
        at: toIso(now),
        tenant: call.caller.tenant,
        data: {
          engine: places.store.isLocal ? ('sqlite' as const) : ('postgres' as const),
          location: places.store.name,
          audit: places.log.name,
          encrypted: false,
          storedAs: STORED_AS,
          ...(await census(tables)),
          lastBackup,
        },
        leavesMachine: remote.filter((line) => line !== false),
        models: [embedder, reranker, extractor, narrator].flatMap((model) => model?.name ?? []),
        access: { rules: count('access'), restrictions: count('restriction') },
        writers: await distrusted(tables, undefined, now),
        retention: {
          rules: rules.map((rule) => stated(retentionRule, rule)),
          holds: count('hold'),
          lastRun,
        },
        erasure: {
          unfinished: tables.state.erasures > tables.state.scrubbedErasures,
          remains: unique([...contentsOf(call.runtime).memory.residue(), 'backups and exports']),
        },
        audit: {
          ...audit,
          key: call.keys.signer.key,
          formerKeys: call.keys.formerKeys,
        },
      }
    })
  },
})

async function census({
  shelves,
  memories,
}: Tables): Promise<Pick<Posture['data'], 'memories' | 'private' | 'users'>> {
  const all = await shelves.within({})
  const count = (some: typeof all): Promise<number> => memories.count(idsOf(some))
  return {
    memories: await count(all),
    private: await count(all.filter((shelf) => shelf.private)),
    users: unique(all.flatMap(({ scope }) => scope.user ?? [])).length,
  }
}

type Logged = Omit<Posture['audit'], 'key' | 'formerKeys'> &
  Record<'lastBackup' | 'lastRun', string | null>

async function fromLog({ runtime, recorder, caller }: Call): Promise<Logged> {
  await recorder.drain(caller.tenant)
  return runtime.log.read(caller.tenant, async ({ events }) => {
    const timeOfLast = async (action: string): Promise<string | null> => {
      const filter = { scope: {}, action, refused: false, lacking: 'dryRun' } as const
      const [last] = await events.search(filter, undefined, 1)
      return last ? toIso(last.at) : null
    }
    const [check] = await events.search({ scope: {}, having: 'verified' }, undefined, 1)
    const verified = check && parseDetail(check.detail)?.verified
    return {
      events: (await events.head()).size,
      lastCheckpoint: await timeOfLast('audit.checkpoint'),
      lastVerification: verified ? { at: toIso(check.at), ...verified } : null,
      lastBackup: await timeOfLast('backup'),
      lastRun:
        [await timeOfLast('retention.run'), await timeOfLast('upkeep')]
          .filter(Boolean)
          .sort()
          .at(-1) ?? null,
    }
  })
}
