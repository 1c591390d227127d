import { fingerprintOf } from '../copies/fingerprint.ts'
import { LIMITS } from '../limits.ts'
import { echoesFrame, withoutFrames } from '../prompt/frame-marks.ts'
import type { PlainMessage } from './messages.ts'

const JSON_START = /^\s*[{[]\s*["{]/

/** A UTF-16 unit, and the ellipsis, take at most this many bytes of UTF-8. */
const UNIT_BYTES = 3

/** No valid time string is longer. */
const LONGEST_TIME = 64

/**
 * What `capture` keeps of a message, within the store's limits. `tools` is the `capture` option of that name. Clients
 * and adapters apply this too, so they send nothing that would not be stored.
 */
export function toStorable(message: PlainMessage, tools: unknown = 'skip'): PlainMessage {
  const { role, name, id, createdAt } = message
  const results = tools === 'skip' ? [] : resultsOf(message)
  // With `tool`, the host trusts its tools, so copies of their results need no tracing.
  const fingerprints = tools === 'tool' ? [] : fingerprintsIn(message)
  const words = wordsOf(message)
  const wanted = words === '' ? results : [...results, { type: 'text' as const, text: words }]
  const content = wanted.filter(({ text }) => fits(text, LIMITS.textBytes))
  const leftOut = content.length < wanted.length ? 'size' : message.leftOut
  return {
    role,
    content,
    ...(name && { name: shortened(name, LIMITS.nameBytes) }),
    ...(id && { id: shortened(id, LIMITS.valueBytes) }),
    ...(createdAt !== undefined && {
      createdAt: mayBeTime(createdAt) ? createdAt : new Date(Number.NaN),
    }),
    ...(fingerprints.length > 0 && { fingerprints }),
    ...(leftOut && { leftOut }),
  }
}

/** A message's text parts, joined, without any memories that a recall inserted. */
export function wordsOf({ content }: PlainMessage): string {
  const words = content.flatMap(({ type, text }) =>
    type === 'text' && !(JSON_START.test(text) && echoesFrame(text)) ? text : [],
  )
  return withoutFrames(words.join('\n\n')).trim()
}

/** The fingerprints of a message's tool results, even if a client has already removed the results. */
export function fingerprintsIn(message: PlainMessage): string[] {
  return message.fingerprints ?? resultsOf(message).map(({ text }) => fingerprintOf(text))
}

/** Drops any result that contains a frame: a bundle returned as JSON repeats the memories outside the frame too. */
function resultsOf({ content }: PlainMessage): PlainMessage['content'] {
  return content.filter(({ type, text }) => type === 'tool_result' && !echoesFrame(text))
}

/** Truncates a label, so that a label that is too long does not get its message rejected. */
function shortened(label: string, bytes: number): string {
  return fits(label, bytes) ? label : `${label.slice(0, Math.floor(bytes / UNIT_BYTES) - 1)}…`
}

function mayBeTime(value: unknown): boolean {
  if (typeof value === 'string') return value.length <= LONGEST_TIME
  return typeof value === 'number' || value instanceof Date
}

function fits(text: string, bytes: number): boolean {
  if (text.length * UNIT_BYTES <= bytes) return true
  return text.length <= bytes && new TextEncoder().encode(text).length <= bytes
}
