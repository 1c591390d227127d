import * as z from 'zod'
import type { Checkpoint } from '../../model/audit/checkpoint.ts'
import type { ExportLine } from '../../model/audit/export.ts'
import { idsOf } from '../../model/collections.ts'
import { toJsonLine } from '../../model/json.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { successionsOf } from '../../model/keys/succession.ts'
import { LIMITS } from '../../model/limits.ts'
import { pageOf } from '../../model/page.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import { operation } from '../gate/operation.ts'
import { type EventRun, walk } from '../log/walk.ts'
import { checkpointNow } from './checkpoint.ts'

const CURSOR = /^after-(\d{1,15})-of-(\d{1,15})$/

/** The approximate size of a line without its detail. */
const EVENT_BYTES = 800

const input = z.strictObject({
  /** Include the names of actors and scopes. A later erasure cannot remove them from the export. */
  names: z.boolean().default(false),
  /** From the previous page. */
  cursor: z.string().regex(CURSOR, 'must be the cursor that the previous page returned').optional(),
})
export type AuditExportOptions = z.input<typeof input>

/** Each item is one line. The first page fixes where the export ends, since fetching each page logs a new event. */
export const exportEvents = operation({
  name: 'audit.export',
  summary: 'Export the audit log',
  permission: 'audit',
  wholeTenant: true,
  input,
  output: pageOf(z.string()),
  async run({ names, cursor }, call) {
    const checkpoint = cursor === undefined ? await checkpointNow(call) : undefined
    const [, after = 0, size = checkpoint?.size ?? 0] = (CURSOR.exec(cursor ?? '') ?? []).map(
      Number,
    )
    return call.runtime.log.read(call.caller.tenant, async (log) => {
      const items = checkpoint ? preambleOf(checkpoint, call.keys).map(toJsonLine) : []
      let [last, bytes] = [size, 0]
      for await (const run of runsOf(log, after, size)) {
        const lines = (await toLines(log, run, names)).map(toJsonLine)
        items.push(...lines)
        bytes += lines.reduce((sum, line) => sum + line.length, 0)
        if (bytes < LIMITS.pageBytes / 2) continue
        last = run.events.at(-1)?.seq ?? size
        break
      }
      return last < size ? { items, cursor: `after-${last}-of-${size}` } : { items }
    })
  },
})

/** In runs of at most half a page, so that a page which is less than half full has room for one more. */
async function* runsOf(log: LogTables, after: number, size: number): AsyncGenerator<EventRun> {
  for await (const { stretch, events } of walk(log, after, size)) {
    let [run, bytes]: [EventRun, number] = [{ stretch, events: [] }, 0]
    for (const event of events) {
      bytes += event.detail.length + EVENT_BYTES
      if (bytes > LIMITS.pageBytes / 2 && run.events.length > 0) {
        yield run
        run = { events: [] }
        bytes = event.detail.length + EVENT_BYTES
      }
      run.events.push(event)
    }
    yield run
  }
}

/** The lines that an export or an archive begins with. */
export function preambleOf(checkpoint: Checkpoint, { signers }: Keys): ExportLine[] {
  return [{ checkpoint }, ...successionsOf(signers).map((succession) => ({ succession }))]
}

/** Stretches, names and rules come before the events that refer to them. */
export async function toLines(
  { names, ruleTexts }: LogTables,
  { stretch, events }: EventRun,
  withNames: boolean,
): Promise<ExportLine[]> {
  const used = await names.usedBy(withNames ? events : [])
  const rules = await ruleTexts.byIds(idsOf(events))
  return [
    ...(stretch ? [{ stretch }] : []),
    ...used.map((name) => ({ name })),
    ...rules.map((rule) => ({ rule })),
    ...events.map((event) => ({ event })),
  ]
}
