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

/** A backup has the log's head under the name `anchor`. */
export type SavedState = Omit<TenantState, 'logHead'> & { anchor: TenantState['logHead'] }

export function toSaved({ logHead, ...state }: TenantState): SavedState {
  return { ...state, anchor: logHead }
}

export function fromSaved({ anchor, ...state }: SavedState): TenantState {
  return { ...state, logHead: anchor }
}

/**
 * After the header come, for each tenant in order: its audit log lines, its state, its rows and an end record. A
 * backup contains rows instead of files, so one format serves both engines, and no unencrypted copy touches the disk
 * on the way to an encrypted backup. Later releases must keep reading these rows.
 */
export type BackupRecord = ExportLine | { state: SavedState } | DumpedRow | { end: string }
