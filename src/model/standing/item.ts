import * as z from 'zod'
import { form, importance, KINDS, type Memory, tagsOf } from '../memory/memory.ts'
import { TEMPERATURES, temperatureOf } from '../memory/temperature.ts'
import { ORIGINS } from '../origin.ts'
import { scope } from '../scope.ts'
import { isoTime, type Moment, toIso } from '../time.ts'
import { offsetOf, type Zone } from '../zone.ts'
import { reason, STANDINGS, type Status } from './standing.ts'

export const item = z.object({
  id: z.string(),
  text: z.string(),
  kind: z.enum(KINDS),
  standing: z.enum(STANDINGS),
  /** Why it is not `current`. */
  reason: reason.optional(),
  /** Who wrote it. */
  actor: z.string(),
  /** Whose word it is. */
  origin: z.enum(ORIGINS),
  scope,
  private: z.boolean(),
  importance,
  confidence: z.number().optional(),
  tags: z.array(z.string()),
  metadata: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  speaker: z.string().optional(),
  thread: z.string().optional(),
  ref: z.string().optional(),
  /** The files, or `file#symbol`, that it depends on, as they were named when it was saved. */
  anchors: z.array(z.string()),
  /** Set if extraction, a page, a persona or an episode made it. */
  form: z.enum(form.options.map(({ shape }) => shape.type.value)).optional(),
  /** For a `quote`, the id of its turn. */
  source: z.string().optional(),
  /** Derived from its age, kind and importance. */
  temperature: z.enum(TEMPERATURES),
  /** When it was said. */
  observedAt: isoTime,
  /** Minutes east of UTC for the date of `observedAt`: as given, or else the reader's time zone. Omitted if 0. */
  utcOffset: z.int().optional(),
  /** When it began to be true. */
  validFrom: isoTime,
  /** When it stopped being true. */
  validUntil: isoTime.optional(),
  /** When the store learned it. */
  recordedAt: isoTime,
})

/** A memory as it is returned to callers. */
export type Item = z.output<typeof item>

export function toItem(
  memory: Memory,
  { tenant, zone }: { tenant: string; zone: Zone },
  status: Status,
  moment: Moment,
): Item {
  const {
    seq,
    claimCount,
    writtenFrom,
    addedTags,
    validUntil,
    form,
    utcOffset: _given,
    ...fields
  } = memory
  const utcOffset = offsetOf(memory, zone)
  return {
    ...fields,
    tags: tagsOf(memory, moment.knownAt),
    ...(form && { form: form.type }),
    ...(form?.type === 'quote' && { source: form.source.id }),
    scope: { tenant, ...memory.scope },
    ...status,
    temperature: temperatureOf(memory, moment.clock),
    observedAt: toIso(memory.observedAt),
    ...(utcOffset !== 0 && { utcOffset }),
    validFrom: toIso(memory.validFrom),
    ...(validUntil !== undefined && { validUntil: toIso(validUntil) }),
    recordedAt: toIso(memory.recordedAt),
  }
}
