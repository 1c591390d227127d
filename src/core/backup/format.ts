import * as z from 'zod'
import type { ExportLine } from '../../model/audit/export.ts'
import { isoTime } from '../../model/time.ts'
import type { DumpedRow } from '../../storage/memory/dump.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'

export const BACKUP_FORMAT = 'asknown-backup/1'

export const header = z.object({
  format: z.literal(BACKUP_FORMAT),
  at: isoTime,
  keys: z.object({ wrapped: z.string(), secret: z.string().optional() }),
  tenants: z.array(z.string()),
})
export type Header = z.output<typeof header>

/** After the header, each tenant has its log's lines, its state, its rows and its end, in that order. */
export type BackupRecord = ExportLine | { state: TenantState } | DumpedRow | { end: string }
