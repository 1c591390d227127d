import { z } from 'zod'
import type { Page } from '../../model/page.ts'
import { isoTime, toIso } from '../../model/time.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

/** A page of results from the audit log, which says what was archived and so not searched. */
export interface LogPage<T> extends Page<T> {
  /** Read events up to this time have been archived, and are left out. */
  archivedUntil?: string
}

export function logPageOf<T extends z.ZodType>(item: T): z.ZodType<LogPage<z.output<T>>> {
  return z.object({
    items: z.array(item),
    cursor: z.string().optional(),
    archivedUntil: isoTime.optional(),
  })
}

export async function archivedPart({
  stretches,
}: LogTables): Promise<Omit<LogPage<never>, 'items'>> {
  const end = await stretches.end()
  return end ? { archivedUntil: toIso(end.at) } : {}
}
