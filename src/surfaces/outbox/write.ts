import * as z from 'zod'
import { operationNamed } from '../../core/operations.ts'
import type { ErrorCode } from '../../model/errors.ts'
import { parses } from '../../model/text/json-text.ts'
import { EARLIEST, type Instant, LATEST } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import type { Envelope } from '../client/connection.ts'
import { encode, newKey } from '../client/encode.ts'

/** A write as it is sent each time, and as it waits on disk. */
export interface Write {
  operation: string
  /** Its request, as JSON. */
  body: string
  envelope: Envelope
  /** Which token it was made with. */
  sender: string
  /** By this machine's clock. */
  madeAt: Instant
  /** The provisional ids that its caller was given, one for each memory that it saves. */
  tickets: string[]
  /** Set once the server has turned it down. */
  refusal?: { code: ErrorCode; message: string }
}

/** Only what it takes to send or drop one. The request itself is for the server to judge. */
export const savedWrite: z.ZodType<Write> = z.object({
  operation: z.string(),
  body: z.string().startsWith('{').refine(parses),
  envelope: z.record(z.string(), z.string()),
  sender: z.string(),
  madeAt: z.number().min(EARLIEST).max(LATEST),
  tickets: z.array(z.string()),
  // A later server may have other codes.
  refusal: z.object({ code: z.custom<ErrorCode>(), message: z.string() }).optional(),
})

/** The writes that can wait, because their caller needs nothing of the result but an id. */
const DEFERRABLE = ['remember', 'rememberAll', 'correct', 'retract', 'relate', 'unrelate']

/** The fields of a request that can hold a memory's id. */
const ID_FIELDS = ['id', 'from', 'to', 'replaces', 'cites']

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
  { envelope, sender }: Pick<Write, 'envelope' | 'sender'>,
): Write {
  const tickets: string[] = []
  const keyed = (given: unknown): unknown => {
    const input = typeof given === 'string' ? { text: given } : given
    if (typeof input !== 'object' || input === null) return input
    tickets.push(`q${newKey()}`)
    return { ...input, idempotencyKey: (input as Request).idempotencyKey ?? newKey() }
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
    // A batch may be cut down, and its memories' own keys are enough.
    envelope: { ...envelope, key: operation === 'rememberAll' ? undefined : newKey() },
    sender,
    madeAt: Date.now(),
    tickets,
  }
}

/** What its caller gets in place of the server's answer. Bad input is refused now, and not later. */
export function provisionalResult({ operation, body, tickets }: Write): unknown {
  const request: Request = JSON.parse(body)
  validate(operationNamed(operation).input, request)
  const waits = { standing: 'pending', queued: true }
  const saved = tickets.map((id) => ({
    id,
    outcome: 'queued',
    ...waits,
    redacted: [],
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
    tickets,
    body: JSON.stringify({ inputs: kept(JSON.parse(write.body).inputs) }),
  }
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
