import { basename, isAbsolute } from 'node:path'
import { isObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { ORIGINS, type Origin, weaker } from '../../model/origin.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import type { Traits } from '../formats/formats.ts'
import { piecesOf } from '../formats/pieces.ts'
import type { SourceEntry, UncheckedInput } from '../formats/source.ts'

/** Defaults for records that do not set these fields. */
export interface Defaults {
  kind?: string
  origin?: Origin
  tags?: string[]
  private?: boolean
}

/** Splits an entry whose text is over the limit. Entries of an `inputs` format are left whole, for the store to reject. */
export function inParts(entry: SourceEntry, { holds }: Traits): SourceEntry[] {
  const { text } = entry.input
  if (holds === 'inputs' || typeof text !== 'string') return [entry]
  if (Buffer.byteLength(text) <= LIMITS.textBytes) return [entry]
  // Redact first, since a secret that is split across pieces would not be recognised.
  const pieces = piecesOf(redactText(text, []), LIMITS.textBytes).filter((piece) =>
    /\S/.test(piece),
  )
  return pieces.map((piece, at) => ({
    ...entry,
    id: at === 0 || entry.id === undefined ? entry.id : `${entry.id}#${at + 1}`,
    input: { ...entry.input, text: piece },
  }))
}

/** The entry's own fields take precedence over the caller's defaults, and those over the format's. */
export function inputOf(
  { input, id, hasEnded }: SourceEntry,
  label: string | undefined,
  defaults: Defaults,
  { origin, kind, holds, isFlat }: Traits,
): UncheckedInput {
  const ref = label === undefined || id === undefined ? label : `${label}#${id}`
  const layers: object[] = [
    { origin, kind, ref },
    defaults,
    input,
    hasEnded ? endingNow(input) : {},
    isFlat && ref ? naming(ref, input) : {},
  ]
  const fields = layers.flatMap(Object.entries).filter(([, value]) => value !== undefined)
  // The caller's origin can weaken the origin that another program recorded, but never strengthen it.
  const stated = ORIGINS.find((one) => one === input.origin)
  if (stated && defaults.origin && holds !== 'inputs')
    fields.push(['origin', weaker(stated, defaults.origin)])
  return Object.fromEntries(fields)
}

/** Shortens an absolute path to the file's name, so that prompts do not reveal this machine's folders. */
function naming(label: string, { metadata }: UncheckedInput): UncheckedInput {
  const file = isAbsolute(label) ? basename(label) : label
  return isObject(metadata) ? { metadata: { ...metadata, file } } : {}
}

/** With no end date in the source, the entry counts as valid until this import. */
function endingNow({ observedAt }: UncheckedInput): UncheckedInput {
  const now = Date.now()
  const start = observedAt instanceof Date ? observedAt.getTime() : now
  return { validFrom: new Date(Math.min(start, now - 1)), validUntil: new Date(now) }
}
