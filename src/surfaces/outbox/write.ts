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
  /** The idempotency keys that the outbox made up for it. A file of version 0.1 has no such list. */
  ownKeys?: string[] | undefined
  /** Secrets were taken out of the body, which an earlier attempt may have sent whole. */
  isRedacted?: boolean | undefined
  /** The provisional ids that its caller was given, one for each memory that it saves. */
  tickets: string[]
  /** Set once the server has turned it down. */
  refusal?: { code: ErrorCode; message: string } | undefined
}

const instant = z.number().min(EARLIEST).max(LATEST)

/** Only what it takes to send or drop one. The request itself is for the server to judge. */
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

/** The writes that can wait, because their caller needs nothing of the result but an id. */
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
 * Each memory gets an `idempotencyKey`, which the store keeps for as long as the memory. The other
 * writes change nothing when they are repeated.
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

/** A mark would make different keys equal, so a key with a secret in it gives way to its hash. */
function withoutSecret(key: unknown): unknown {
  return typeof key === 'string' && redactText(key, []) !== key ? hash('sha256', key) : key
}

/** The parts of a request that each save a memory. */
export function inputsOf(operation: string, request: Request): Request[] {
  const inputs = operation === 'remember' ? request : (request.input ?? request.inputs)
  return [inputs].flat().filter((input) => isObject(input))
}

/** What the store knows an erased text by. */
export interface TextIdentity {
  text: unknown
  thread: unknown
}

/** For each memory that a write saves. */
export function saidBy({ operation, body }: Write): TextIdentity[] {
  return inputsOf(operation, JSON.parse(body)).map(({ text, thread }) => ({ text, thread }))
}

/** Bad input is refused when it is queued, and not later. */
export function expectValid({ operation, body }: Write): void {
  validate(operationNamed(operation).input, JSON.parse(body))
}

/** What its caller gets in place of the server's answer. */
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

/** For each memory of a batch, or else for the one write: the ids that it cites, changes or relates. */
export function idsNamedBy({ operation, body }: Write): string[][] {
  const request: Request = JSON.parse(body)
  // Ending its dependence on an erased memory is how a memory stops being stale.
  if (operation === 'unrelate' && request.type === 'depends_on') return [[String(request.from)]]
  const idsIn = (part: unknown): string[] => ID_FIELDS.flatMap((field) => Object(part)[field] ?? [])
  return Array.isArray(request.inputs)
    ? request.inputs.map(idsIn)
    : [[request, request.input].flatMap(idsIn)]
}

/** The write with only some of those parts. Undefined if none is left. */
export function only(write: Write, keeps: (at: number) => boolean): Write | undefined {
  if (write.operation !== 'rememberAll') return keeps(0) ? write : undefined
  const kept = <T>(parts: readonly T[]): T[] => parts.filter((_, at) => keeps(at))
  const tickets = kept(write.tickets)
  if (tickets.length === write.tickets.length) return write
  if (tickets.length === 0) return undefined
  return {
    ...write,
    // It is another request now, and its memories' own keys are enough.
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
