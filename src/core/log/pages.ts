import { z } from 'zod'
import type { Page } from '../../model/page.ts'
import { isoTime, toIso } from '../../model/time.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

/** An answer from the audit log, which says what it could not see. */
export interface LogPage<T> extends Page<T> {
  /** Reads until this time have gone to an archive, and are left out. */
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
