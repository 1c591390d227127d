import * as z from 'zod'
import type { ChainLink } from '../../model/audit/chain.ts'
import { eventDetail, parseDetail } from '../../model/audit/event.ts'
import type { Name } from '../../model/audit/names.ts'
import { keyBy } from '../../model/collections.ts'
import { unlessFault } from '../../model/errors.ts'
import { wellFormedId } from '../../model/ids.ts'
import { pageFields, toPage } from '../../model/page.ts'
import { scope } from '../../model/scope.ts'
import { isoTime, time, toIso } from '../../model/time.ts'
import { identifier } from '../../model/validation.ts'
import { operation } from '../gate/operation.ts'
import { archivedPart, logPageOf } from '../log/pages.ts'

const input = z.strictObject({
  ...pageFields,
  actor: identifier.optional(),
  /** The name of an operation, such as `recall`. */
  action: identifier.optional(),
  /** Only events that name this memory. */
  memory: wellFormedId.optional(),
  /** Only refusals, or only what was allowed. */
  refused: z.boolean().optional(),
  /** At or after. */
  since: time.optional(),
  /** Before. */
  until: time.optional(),
})
export type AuditListOptions = z.input<typeof input>

const auditEvent = z.object({
  /** Its position in the chain, from 1. */
  seq: z.int(),
  id: z.string(),
  at: isoTime,
  action: z.string(),
  /** `ok`, or the code of the refusal. */
  outcome: z.string(),
  /** Null once the name is erased. */
  actor: z.string().nullable(),
  role: z.string(),
  /** The caller's scope. Null once its names are erased. */
  scope: scope.nullable(),
  ...eventDetail.unwrap().shape,
  hash: z.string(),
})
export type AuditEvent = z.output<typeof auditEvent>

export const listEvents = operation({
  name: 'audit.list',
  summary: 'List events, newest first',
  permission: 'audit',
  input,
  output: logPageOf(auditEvent),
  async run({ limit, cursor, ...filter }, call) {
    const { tenant, scope } = call.caller
    await unlessFault(call.recorder.drain(tenant))
    return call.runtime.log.read(tenant, async (log) => {
      const { events, names } = log
      const found = await events.search({ ...filter, scope }, cursor, limit + 1)
      const links = found.slice(0, limit)
      const used = await names.usedBy(links)
      const named = keyBy(used, ({ id }) => id)
      const items = links.map((link) => toAuditEvent(link, named))
      return {
        ...toPage(items, found.length > limit ? links.at(-1)?.seq : undefined),
        ...(await archivedPart(log)),
      }
    })
  },
})

function toAuditEvent(link: ChainLink, names: ReadonlyMap<string, Name>): AuditEvent {
  const { seq, id, action, outcome, role, hash } = link
  return {
    seq,
    id,
    at: toIso(link.at),
    action,
    outcome,
    actor: names.get(link.actor)?.actor ?? null,
    role,
    scope: names.get(link.scope)?.scope ?? null,
    ...parseDetail(link.detail),
    hash,
  }
}
