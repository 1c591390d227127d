import * as z from 'zod'
import { AsknownError } from '../errors.ts'
import { isGenuine, signed, trustedKeys } from '../keys/signature.ts'
import { leadsTo, succession } from '../keys/succession.ts'
import { buildScope, scope } from '../scope.ts'
import { parseJson } from '../text/json-text.ts'
import { validate } from '../validation.ts'
import type { Head } from './chain.ts'
import { ChainCheck } from './chain-check.ts'
import { attestation, type Checkpoint, checkpoint, headIn } from './checkpoint.ts'
import { digestOf, parseDetail } from './event.ts'
import { nameId } from './names.ts'
import { stretch } from './stretch.ts'
import type { Verdict } from './verdict.ts'

export const ARCHIVE_FORMAT = 'asknown-archive/1'

/** The chain's head before an archive's first event, and the hash of its last event. */
const archiveStart = z.strictObject({
  format: z.literal(ARCHIVE_FORMAT),
  size: z.int(),
  hash: z.string(),
  until: z.string(),
  ...signed,
})

/** A line of an export. The first is a checkpoint, and says which events follow. */
const line = z.union(
  [
    z.strictObject({ checkpoint }),
    z.strictObject({ succession }),
    z.strictObject({ archive: archiveStart }),
    z.strictObject({ stretch }),
    z.strictObject({
      event: z.strictObject({
        version: z.literal(1),
        seq: z.number(),
        id: z.string(),
        at: z.number(),
        action: z.string(),
        outcome: z.string(),
        actor: z.string(),
        role: z.string(),
        scope: z.string(),
        detail: z.string(),
        hash: z.string(),
      }),
    }),
    z.strictObject({
      name: z.strictObject({
        id: z.string(),
        salt: z.string(),
        actor: z.string(),
        scope: scope.transform((given) => buildScope((field) => given[field])),
      }),
    }),
    z.strictObject({
      rule: z.strictObject({ id: z.string(), sealed: z.string() }),
    }),
  ],
  { error: 'is not a line of an audit export' },
)
export type ExportLine = z.output<typeof line>

export type Lines = Iterable<string> | AsyncIterable<string>

/** Parses each non-blank line, and yields undefined for a malformed line. */
export async function* readExport(lines: Lines): AsyncGenerator<ExportLine | undefined> {
  for await (const text of lines) {
    if (text.trim() === '') continue
    yield line.safeParse(parseJson(text.trim())).data
  }
}

const options = z.strictObject({
  /** A checkpoint that was kept elsewhere. The export must contain its head, and be signed by the same key. */
  checkpoint: attestation.optional(),
  /** The store's public key, or a list of its current and former keys. */
  key: trustedKeys.optional(),
})
export type VerifyAuditExportOptions = z.input<typeof options>

export interface AuditExportVerdict extends Verdict {
  /** The checkpoint on the export's first line. */
  checkpoint: Checkpoint
  /** For an archive, the position of its first event. */
  first?: number
}

/**
 * Verifies an audit export or archive without a store. Anyone who rewrites an export can sign it with their own key, so
 * pass a checkpoint or a public key that you got from the store earlier.
 *
 * @example
 * await verifyAuditExport(readFileSync('audit.jsonl', 'utf8').split('\n'), { checkpoint })
 */
export async function verifyAuditExport(
  lines: Lines,
  given: VerifyAuditExportOptions = {},
): Promise<AuditExportVerdict> {
  const { checkpoint: kept, key = kept?.key } = validate(options, given)
  const records = readExport(typeof lines === 'string' ? lines.split('\n') : lines)
  const { value: first } = await records.next()
  if (!first || !('checkpoint' in first)) {
    const cause = 'This is not an audit export: its first line is not a checkpoint.'
    throw new AsknownError('INVALID_INPUT', `${cause} Give what "audit export" wrote, as UTF-8.`)
  }
  const head = first.checkpoint
  const { keys, start, isSigned, rest } = await readPreamble(head, records)
  const passes = kept && headIn(kept)
  if (start && passes) expectBetween(start, head, passes)

  const forgedNames = new Set<string>()
  const { tenant } = head
  const check = new ChainCheck({
    tenant,
    start,
    head,
    checkpoint: passes,
    keys: [head.key],
    forgedNames,
  })
  const isTrusted = key === undefined || [key].flat().some((one) => keys.includes(one))
  if (!isSigned || !isTrusted || (kept && !isGenuine(kept, keys))) check.fail('signature')

  const unvouched = new Set<string | undefined>()
  for await (const record of rest) {
    if (!record) check.fail('altered')
    else if ('rule' in record) unvouched.add(digestOf(record.rule))
    else if ('name' in record) {
      if (record.name.id !== nameId(record.name.salt, record.name)) forgedNames.add(record.name.id)
    } else if ('event' in record) {
      check.add(record.event)
      if (unvouched.size > 0) unvouched.delete(parseDetail(record.event.detail)?.rule)
    } else if ('stretch' in record) check.addStretch(record.stretch)
    else check.fail('altered')
  }
  if (forgedNames.size > 0) check.fail('renamed')
  if (unvouched.size > 0) check.fail('altered')
  const verdict = { ...check.verdict(), anchored: key !== undefined, checkpoint: head }
  return start ? { ...verdict, first: start.size + 1 } : verdict
}

/** What comes between an export's checkpoint and its events. */
interface Preamble {
  /** The checkpoint's key, and those that the store had before. */
  keys: string[]
  start: Head | undefined
  isSigned: boolean
  rest: AsyncIterable<ExportLine | undefined>
}

async function readPreamble(
  head: Checkpoint,
  records: ReturnType<typeof readExport>,
): Promise<Preamble> {
  const keys = [head.key]
  let isSigned = isGenuine(head)
  let start: Head | undefined
  for (;;) {
    const { done, value } = await records.next()
    if (value && 'succession' in value) {
      isSigned &&= leadsTo(head.key, value.succession)
      keys.push(value.succession.former.key)
    } else if (value && 'archive' in value) {
      isSigned &&= isGenuine(value.archive, head.key) && value.archive.until === head.hash
      start = value.archive
    } else {
      const rest = async function* (): AsyncGenerator<ExportLine | undefined> {
        if (!done) yield value
        yield* records
      }
      return { keys, start, isSigned, rest: rest() }
    }
  }
}

function expectBetween(start: Head, end: Head, { size }: Head): void {
  if (size > start.size && size <= end.size) return
  const cause = `This archive has the events ${start.size + 1} to ${end.size}, and the checkpoint is of event ${size}.`
  throw new AsknownError(
    'INVALID_INPUT',
    `${cause} Give the archive that has it, or only the checkpoint's key.`,
  )
}
