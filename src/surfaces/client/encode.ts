import { toStorables } from '../../model/conversation/forgetting.ts'
import { type PlainMessage, toPlainMessage } from '../../model/conversation/messages.ts'
import { fingerprintOf } from '../../model/copies/fingerprint.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Scope } from '../../model/scope.ts'

/** The store rejects an explicit `undefined` in these fields, since dropping it would widen the call. */
const EXACT = ['scope', 'sharedWith']

/** Objects with caller-defined fields, in which `undefined` and `Date` are invalid. */
const OWN = [...EXACT, 'metadata', 'context', 'when', 'unless', 'value']

const SCOPE_NAMES: string[] = [
  'tenant',
  'user',
  'project',
  'agent',
  'session',
] satisfies (keyof Scope)[]

/** The most bytes of messages in one request. A server accepts 16 MB by default. */
const MESSAGES_BYTES = 15 * 1024 * 1024

/** A valid JSON number that parses to Infinity, which every field rejects. */
const REFUSED = '1e999'

/**
 * Encodes a request as JSON. Values that JSON would drop or change, such as `NaN` or an undefined
 * scope field, are sent as `REFUSED`, so that the server rejects them as a local store would.
 */
export function encode(request: unknown): string {
  const marker = newKey()
  const own = new Set<unknown>()
  function replace(this: Record<string, unknown>, name: string, converted: unknown): unknown {
    const value = this[name]
    const isOwn = own.has(this)
    if (isOwn || OWN.includes(name)) own.add(value)
    if (value === undefined)
      return isOwn || EXACT.includes(name) || Array.isArray(this) ? marker : undefined
    if (value instanceof Date) return own.has(value) ? marker : (converted ?? marker)
    return isJson(value) ? value : marker
  }
  try {
    return JSON.stringify(request, replace).replaceAll(`"${marker}"`, REFUSED)
  } catch {
    throw new AsknownError('TOO_LARGE', 'The request is circular, or too large to send as JSON.')
  }
}

/** Sends only the storable parts of messages (no images or framework objects), and only fingerprints of `notice` texts. */
export function encodeFor(operation: string, request: unknown): string {
  const { messages, tools, texts } = Object(request)
  if (operation === 'notice' && Array.isArray(texts))
    return encode({
      texts: texts.map((one) =>
        typeof one === 'string' ? { fingerprint: fingerprintOf(one) } : one,
      ),
    })
  if (!Array.isArray(messages)) return encode(request)
  const storable = toStorables(
    Array.from(messages, toPlainMessage),
    operation === 'capture' ? tools : 'tool',
  )
  return encode({ ...Object(request), messages: withinOneRequest(storable) })
}

/** Empties the largest messages until the rest fit. On a tie the older is emptied, since it may be stored already. */
function withinOneRequest(messages: readonly PlainMessage[]): PlainMessage[] {
  const encoder = new TextEncoder()
  const sized = messages.map((one) => ({ one, bytes: encoder.encode(JSON.stringify(one)).length }))
  let excess = sized.reduce((sum, { bytes }) => sum + bytes, 0) - MESSAGES_BYTES
  for (const entry of sized.toSorted((a, b) => b.bytes - a.bytes)) {
    if (excess <= 0) break
    excess -= entry.bytes
    const { role, name } = entry.one
    entry.one = { role, ...(name && { name }), content: [], leftOut: 'request' }
  }
  return sized.map(({ one }) => one)
}

function isJson(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value)
  return /^\[object (?:String|Boolean|Null|Array|Object)\]$/.test(
    Object.prototype.toString.call(value),
  )
}

export function encodeScope(scope: Scope): string {
  if (typeof scope !== 'object' || scope === null || Array.isArray(scope) || !isJson(scope))
    throw new AsknownError('INVALID_INPUT', 'scope: must be an object, such as { user: "alice" }.')
  const fields = Object.entries(scope).map(([field, value]: [string, unknown]) => {
    if (!SCOPE_NAMES.includes(field)) {
      const message = `unknown field ${JSON.stringify(field)}; the fields are ${SCOPE_NAMES.join(', ')}`
      throw new AsknownError('INVALID_INPUT', `scope: ${message}`)
    }
    if (typeof value === 'string' && /\S/.test(value) && value.isWellFormed())
      return `${field}=${encodeURIComponent(value)}`
    throw new AsknownError('INVALID_INPUT', `scope.${field}: must be text, and not empty.`)
  })
  return fields.join('&')
}

/** 128 random bits. `randomUUID` is missing from pages that are not served over TLS. */
export function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16))
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
}

/** Resolves `local` to this machine's zone name, since the server's zone may differ. */
export function encodeZone(name: string | undefined): string | undefined {
  if (name === 'local') return new Intl.DateTimeFormat().resolvedOptions().timeZone
  if (name === undefined || (typeof name === 'string' && /^[\w+:/-]{1,64}$/.test(name))) return name
  throw new AsknownError('INVALID_INPUT', 'timeZone: must be a time zone such as Europe/Paris.')
}
