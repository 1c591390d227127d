import { z } from 'zod'
import { type ChainLink, genesis, type Head, headAt } from '../../model/audit/chain.ts'
import { signCheckpoint } from '../../model/audit/checkpoint.ts'
import {
  ARCHIVE_FORMAT,
  type ExportLine,
  readExport,
  verifyAuditExport,
} from '../../model/audit/export.ts'
import { signStretch } from '../../model/audit/stretch.ts'
import { describeFault, type Verdict } from '../../model/audit/verdict.ts'
import { AsknownError } from '../../model/errors.ts'
import { toJsonLine } from '../../model/json.ts'
import { DAY, type Instant, time } from '../../model/time.ts'
import { identifier, validate } from '../../model/validation.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import { writeArchive } from '../../storage/backup/archive-file.ts'
import { operatorAddress, path } from '../address.ts'
import { preambleOf, toLines } from '../audit/export.ts'
import { verifyLog } from '../audit/verify.ts'
import type { Call } from '../gate/call.ts'
import { DECLARED } from '../handle/handle.ts'
import { walk } from '../log/walk.ts'
import { expectTenant } from '../presence.ts'
import { linesOf } from './sources.ts'
import { announce, tenantsOf, withStore } from './whole-store.ts'

const EVENTS_A_STRETCH = 4096

/**
 * The actions whose events are removed from the log when archived. Changes stay, so that restore, undo and deep
 * verification never need an archive. So do the events that the posture report reads.
 */
const LEAVING = new Set(
  DECLARED.filter(({ permission }) => permission === 'read' || permission === 'audit')
    .map(({ name }) => name)
    .filter((name) => name !== 'audit.checkpoint' && name !== 'audit.verify')
    .concat('authenticate'),
)

const options = operatorAddress
  .extend({
    /** Where the archives go. It is created if need be. */
    folder: path,
    /** Archive the events before this time. */
    before: time.optional(),
    /** Or archive all events older than this many days. */
    keepDays: z.int().min(0).optional(),
    /** Default: every tenant. */
    tenant: identifier.optional(),
    /** Include the names of actors and scopes. A later erasure cannot remove them from the archive. */
    names: z.boolean().default(false),
  })
  .refine(
    ({ before, keepDays }) => (before === undefined) !== (keepDays === undefined),
    'give before or keepDays, and not both',
  )
export type ArchiveOptions = z.input<typeof options>

export interface Archive {
  tenant: string
  file: string
  /** The positions of its first and last event. */
  first: number
  last: number
  /** How many of its events were removed from the log. */
  removed: number
}

interface Span {
  tenant: string
  from: Head
  to: Head
}

/**
 * Moves old events of the audit log into a signed file for each tenant, while the store is in use.
 *
 * @example
 * await archiveAudit({ location: './memory', folder: './archives', keepDays: 90 })
 */
export async function archiveAudit(given: ArchiveOptions): Promise<{ archives: Archive[] }> {
  const {
    folder,
    before,
    keepDays = 0,
    tenant: only,
    names,
    actor,
    ...where
  } = validate(options, given)
  return withStore(where, async (store) => {
    const cutoff = before ?? store.runtime.clock() - keepDays * DAY
    if (only !== undefined) await expectTenant(store.runtime, only, { orLogged: true })
    const archives: Archive[] = []
    for (const tenant of only === undefined ? await tenantsOf(store) : [only]) {
      await announce(store, { name: 'audit.archive', tenant, actor }, async (call) => {
        const span = await spanBefore(call, cutoff)
        if (span) archives.push(await archive(call, span, { folder, names }))
      })
    }
    await store.runtime.log.compact()
    return { archives }
  })
}

/** The span ends no later than the store's log head, since the store may still need to replay later events. */
async function spanBefore(call: Call, cutoff: Instant): Promise<Span | undefined> {
  const { tenant } = call.caller
  await call.recorder.settle(tenant)
  const logHead = await call.read(async ({ state }) => state.logHead)
  return call.runtime.log.read(tenant, async ({ events, stretches }) => {
    const first = await events.at((await stretches.end())?.last ?? 0)
    const [last] = await events.search({ scope: {}, until: cutoff }, logHead.size + 1, 1)
    const from = first ? headAt(first) : genesis(tenant)
    return last && last.seq > from.size ? { tenant, from, to: headAt(last) } : undefined
  })
}

/** No event is removed from the log until the file is on disk, and has been read back and verified. */
async function archive(
  call: Call,
  span: Span,
  { folder, names }: { folder: string; names: boolean },
): Promise<Archive> {
  expectIntact(await verifyLog(call), 'The audit log')
  const file = await writeArchive(folder, span, textOf(call, span, names))
  expectIntact(await verifyAuditExport(linesOf(file), { key: call.keys.signer.key }), file)

  let removed = 0
  let events: ChainLink[] = []
  let { from } = span
  for await (const line of readExport(linesOf(file))) {
    if (!line || !('event' in line)) continue
    if (events.push(line.event) < EVENTS_A_STRETCH && line.event.seq < span.to.size) continue
    removed += await replaceByStretch(call, from, events)
    from = headAt(line.event)
    events = []
  }
  return { tenant: span.tenant, file, first: span.from.size + 1, last: span.to.size, removed }
}

/** Reads in short transactions, because a long snapshot would stop the log's database from reusing space. */
async function* textOf(
  call: Call,
  { tenant, from, to }: Span,
  names: boolean,
): AsyncGenerator<string> {
  const { keys, runtime } = call
  const toText = (lines: ExportLine[]): string =>
    lines.map((line) => `${toJsonLine(line)}\n`).join('')
  yield toText([
    ...preambleOf(signCheckpoint(keys.signer, tenant, to, runtime.clock()), keys),
    { archive: keys.signer.sign({ format: ARCHIVE_FORMAT, ...from, until: to.hash }) },
  ])
  for (let after = from.size; after < to.size; after += EVENTS_A_STRETCH) {
    yield await runtime.log.read(tenant, async (log) => {
      let text = ''
      for await (const run of walk(log, after, Math.min(after + EVENTS_A_STRETCH, to.size))) {
        // Rule texts are left out: they contain names, and must be erased when the rule ends.
        text += toText((await toLines(log, run, names)).filter((line) => !('rule' in line)))
      }
      return text
    })
  }
}

/** Returns how many events were removed. */
async function replaceByStretch(
  call: Call,
  from: Head,
  events: readonly ChainLink[],
): Promise<number> {
  const { tenant } = call.caller
  // The first event stays, because it identifies the log's store.
  const stays = ({ seq, action }: ChainLink): boolean => seq === 1 || !LEAVING.has(action)
  const stretch = signStretch(call.keys.signers, { tenant, from }, events, stays)
  const replace = async (log: LogTables): Promise<void> => {
    const isNext = ((await log.stretches.end())?.last ?? 0) === from.size
    if (!isNext || !(await log.events.includes(headAt(events.at(-1) as ChainLink))))
      throw new AsknownError('CONFLICT', 'The log was archived or restored meanwhile. Try again.')
    await log.stretches.add(stretch)
  }
  await call.runtime.log.write(tenant, replace, {})
  return events.length - stretch.kept.length
}

function expectIntact(verdict: Verdict, name: string): void {
  if (!verdict.ok)
    throw new AsknownError(
      'CORRUPT',
      `${name} is damaged. ${describeFault(verdict)} No event was removed.`,
    )
}
