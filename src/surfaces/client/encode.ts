import { toPlainMessage } from '../../model/conversation/messages.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Scope } from '../../model/scope.ts'

/** Fields that the store refuses if they are there and undefined, since that would widen a call. */
const EXACT = ['scope', 'sharedWith']

/** Objects with the caller's own fields, in which neither `undefined` nor a `Date` has a meaning. */
const OWN = [...EXACT, 'metadata', 'context', 'when', 'unless', 'value']

const SCOPE_NAMES: string[] = [
  'tenant',
  'user',
  'project',
  'agent',
  'session',
] satisfies (keyof Scope)[]

/** A number that JSON can write and that no field takes. */
const REFUSED = '1e999'

/**
 * A request as JSON. What JSON would drop or change, such as `NaN` or an undefined field of a scope,
 * is sent as something that the server refuses in that place, as a local store would.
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

/** Messages are sent in their plain shape: without images, and as no framework's instances. */
export function encodeFor(operation: string, request: unknown): string {
  const { messages } = Object(request)
  const isCapture = operation === 'capture' && Array.isArray(messages)
  return encode(
    isCapture ? { ...Object(request), messages: messages.map(toPlainMessage) } : request,
  )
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
