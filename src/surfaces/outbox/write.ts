import { hash } from 'node:crypto'
import * as z from 'zod'
import { operationNamed } from '../../core/handle/handle.ts'
import type { ErrorCode } from '../../model/errors.ts'
import { isObject } from '../../model/json.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { parses } from '../../model/text/json-text.ts'
import { DAY, EARLIEST, LATEST } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import type { Envelope } from '../client/connection.ts'
import { encode, newKey } from '../client/encode.ts'
import type { Signature } from './sender.ts'
import type { Stamp } from './server-clock.ts'

/** A write as it is sent, and as it waits on disk. */
export interface Write extends Signature, Stamp {
  operation: string
  /** Its request, as JSON. */
  body: string
  envelope: Envelope
  /** The idempotency keys that the outbox generated for this write. Absent in files from version 0.1. */
  ownKeys?: string[] | undefined
  /** Secrets were taken out of the body, which an earlier attempt may have sent whole. */
  isRedacted?: boolean | undefined
  /** The provisional ids that its caller was given, one for each memory that it saves. */
  tickets: string[]
  /** Set once the server has rejected the write. */
  refusal?: { code: ErrorCode; message: string } | undefined
}

const instant = z.number().min(EARLIEST).max(LATEST)

/** Validates only what is needed to send or drop a write. The server validates the request itself. */
export const savedWrite: z.ZodType<Write> = z.object({
  operation: z.string(),
  body: z.string().startsWith('{').refine(parses),
  envelope: z.record(z.string(), z.string()),
  ownKeys: z.array(z.string()).optional(),
  isRedacted: z.boolean().optional(),
  sender: z.string(),
  claims: z.array(z.string()).optional(),
  madeAt: instant,
  uptime: z
    .number()
    .min(0)
    .max(100 * 365 * DAY)
    .optional(),
  boot: z.string().optional(),
  serverTime: instant.optional(),
  tickets: z.array(z.string()),
  // A later server may have other codes.
  refusal: z.object({ code: z.custom<ErrorCode>(), message: z.string() }).optional(),
})

/** The writes that can be queued, because their caller needs only an id from the result. */
const DEFERRABLE = ['remember', 'rememberAll', 'correct', 'retract', 'relate', 'unrelate']

/** The fields of a request that can hold a memory's id. */
export const ID_FIELDS = ['id', 'from', 'to', 'replaces', 'cites']

const TICKET = /^q[0-9a-f]{32}$/
const QUOTED_TICKET = /"(q[0-9a-f]{32})"/g

type Request = Record<string, unknown>

export function isTicket(id: string): boolean {
  return TICKET.test(id)
}

export function canWait(operation: string): boolean {
  return DEFERRABLE.includes(operation)
}

/**
 * Each memory gets an `idempotencyKey`, which the store keeps as long as the memory. The other writes
 * are already idempotent.
 */
export function toWrite(
  operation: string,
  request: unknown,
  envelope: Envelope,
): Omit<Write, keyof Signature | keyof Stamp> {
  const tickets: string[] = []
  const ownKeys: string[] = []
  const keyed = (given: unknown): unknown => {
    const input = typeof given === 'string' ? { text: given } : given
    if (typeof input !== 'object' || input === null) return input
    tickets.push(`q${newKey()}`)
    const key = (input as Request).idempotencyKey ?? undefined
    if (key === undefined) ownKeys.push(newKey())
    return { ...input, idempotencyKey: key === undefined ? ownKeys.at(-1) : withoutSecret(key) }
  }
  const { input, inputs } = Object(request) as Request
  const saved =
    operation === 'remember'
      ? keyed(request)
      : operation === 'correct'
        ? { ...(request as Request), input: keyed(input) }
        : Array.isArray(inputs)
          ? { inputs: inputs.map(keyed) }
          : request
  return {
    operation,
    body: encode(saved),
    envelope: { ...envelope, key: newKey() },
    ownKeys,
    tickets,
  }
}

/** A key that contains a secret is replaced by its hash, since redaction would make different keys equal. */
function withoutSecret(key: unknown): unknown {
  return typeof key === 'string' && redactText(key, []) !== key ? hash('sha256', key) : key
}

/** The parts of a request that each save a memory. */
export function inputsOf(operation: string, request: Request): Request[] {
  const inputs = operation === 'remember' ? request : (request.input ?? request.inputs)
  return [inputs].flat().filter((input) => isObject(input))
}

/** The fields by which the store recognises an erased text. */
export interface TextIdentity {
  text: unknown
  thread: unknown
}

/** The text and thread of each memory that a write saves. */
export function saidBy({ operation, body }: Write): TextIdentity[] {
  return inputsOf(operation, JSON.parse(body)).map(({ text, thread }) => ({ text, thread }))
}

/** Validates a write when it is queued, so that the caller gets the error. */
export function expectValid({ operation, body }: Write): void {
  validate(operationNamed(operation).input, JSON.parse(body))
}

/** The result that a queued write returns in place of the server's answer. */
export function provisionalResult(
  { operation, body, tickets }: Write,
  redacted: string[][],
): unknown {
  const request: Request = JSON.parse(body)
  const waits = { standing: 'pending', queued: true }
  const saved = tickets.map((id, at) => ({
    id,
    outcome: 'queued',
    ...waits,
    redacted: redacted[at] ?? [],
    conflicts: [],
  }))
  if (operation === 'rememberAll') return saved
  const { id, from, type, to } = request
  return saved[0] ?? { id: id ?? (type === 'supersedes' ? to : from), ...waits }
}

/** The ids that a write cites, changes or relates: one list for each memory of a batch, or else a single list. */
export function idsNamedBy({ operation, body }: Write): string[][] {
  const request: Request = JSON.parse(body)
  // Ignore the target, which may be erased: removing a dependency on an erased memory is how a memory stops being stale.
  if (operation === 'unrelate' && request.type === 'depends_on') return [[String(request.from)]]
  const idsIn = (part: unknown): string[] => ID_FIELDS.flatMap((field) => Object(part)[field] ?? [])
  return Array.isArray(request.inputs)
    ? request.inputs.map(idsIn)
    : [[request, request.input].flatMap(idsIn)]
}

/** The write with only the parts that `keeps` selects, indexed as in `idsNamedBy`. Undefined if none is left. */
export function only(write: Write, keeps: (at: number) => boolean): Write | undefined {
  if (write.operation !== 'rememberAll') return keeps(0) ? write : undefined
  const kept = <T>(parts: readonly T[]): T[] => parts.filter((_, at) => keeps(at))
  const tickets = kept(write.tickets)
  if (tickets.length === write.tickets.length) return write
  if (tickets.length === 0) return undefined
  return {
    ...write,
    // The request has changed, so drop its key. Each memory's own key still prevents duplicates.
    envelope: withoutKey(write.envelope),
    tickets,
    body: JSON.stringify({ inputs: kept(JSON.parse(write.body).inputs) }),
  }
}

export function withoutKey({ key: _, ...envelope }: Envelope): Envelope {
  return envelope
}

/** A request's JSON with the real id in place of each provisional one that has been delivered. */
export function withRealIds(
  body: string,
  realIdOf: (ticket: string) => string | null | undefined,
): string {
  return body.replace(QUOTED_TICKET, (_, ticket: string) =>
    JSON.stringify(realIdOf(ticket) ?? ticket),
  )
}
