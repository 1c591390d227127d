import type { ChainLink, Head } from '../../model/audit/chain.ts'
import { digestOf, type EventDetail, parseDetail } from '../../model/audit/event.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Keys } from '../../model/keys/keys.ts'
import type { Rule } from '../../model/rules/rule.ts'
import type { Instant } from '../../model/time.ts'
import type { AuditLog, LogTables } from '../../storage/audit/audit-log.ts'
import type { ErasedScope } from '../../storage/memory/erased-scopes.ts'
import { checkLog, type Evidence } from './check.ts'

/** An erasure, a change of rules, or both, as recorded in the audit log. */
export interface LedgerEntry extends EventDetail {
  id: string
  at: Instant
  /** The rule that the entry created, unless the rule has ended or its text is lost. */
  made?: Rule
  /** The scope that the entry erased as a whole. */
  whole?: ErasedScope
}

/** The ledger entries after the store's log head, or all entries if the log does not contain that head. */
export async function ledgerSince(
  log: LogTables,
  logHead: Head,
  keys: Keys,
): Promise<LedgerEntry[]> {
  const entries: LedgerEntry[] = []
  const start = (await log.events.includes(logHead)) ? logHead.size : 0
  for await (const page of log.events.ledger(start)) {
    for (const event of page) entries.push(await toEntry(log, event, keys))
  }
  return entries.filter(({ ledger }) => ledger)
}

async function toEntry(
  { ruleTexts }: LogTables,
  event: ChainLink,
  keys: Keys,
): Promise<LedgerEntry> {
  const { id, seq, at, detail } = event
  const stated = parseDetail(detail) ?? untrusted(seq)
  const whole = stated.erasedScope && keys.decrypt(stated.erasedScope)
  const entry = { ...stated, id, at, ...(whole && { whole: JSON.parse(whole) }) }
  const [text] = entry.rule ? await ruleTexts.byIds([id]) : []
  if (text && digestOf(text) !== entry.rule) untrusted(seq)
  const json = text && keys.decrypt(text.sealed)
  return json ? { ...entry, made: JSON.parse(json) } : entry
}

/** Throws if the chain is damaged, so that an edited log cannot cause an erasure. */
export async function expectIntact(
  log: AuditLog,
  tenant: string,
  { keys }: Evidence,
): Promise<void> {
  const { at } = await checkLog(log, tenant, { keys })
  if (at !== undefined) untrusted(at)
}

function untrusted(seq: number): never {
  throw new AsknownError(
    'CORRUPT',
    `The audit log names erasures or rules that the store may lack, but is damaged at event ${seq}, ` +
      'so nothing is served. Put a backup of the log in its place.',
  )
}
