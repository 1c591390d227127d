import type { HonoRequest } from 'hono'
import * as z from 'zod'
import type { Delivery } from '../../core/gate/delivery.ts'
import type { Narrowing } from '../../model/credential.ts'
import { scope } from '../../model/scope.ts'
import { time } from '../../model/time.ts'
import { identifier, validate } from '../../model/validation.ts'
import { timeZone } from '../../model/zone.ts'
import { HEADERS } from './protocol.ts'

const FORM_EXPECTED =
  'must name each field once, in percent-encoded UTF-8, as user=alice&project=shop'

const PAIR = `(?:${Object.keys(scope.shape).join('|')})=[!-%'-~]+`

/** Parsing is strict, since a lenient parser could merge two names, or drop a field and so widen the scope. */
const form = z
  .string()
  .regex(new RegExp(`^${PAIR}(?:&${PAIR})*$`), FORM_EXPECTED)
  .transform((given, context) => {
    const fields = [...new URLSearchParams(given)]
    const read = Object.fromEntries(fields)
    if (Object.keys(read).length === fields.length && !fields.join().includes('\uFFFD')) return read
    context.issues.push({ code: 'custom', message: FORM_EXPECTED, input: given })
    return z.NEVER
  })

export const requestHeaders = z.object({
  [HEADERS.scope]: form
    .pipe(scope)
    .optional()
    .describe("Fields to add to the credential's scope, as `user=alice&project=shop`."),
  [HEADERS.role]: z
    .literal('agent')
    .optional()
    .describe('With `agent`, an owner acts as an agent.'),
  [HEADERS.timeZone]: timeZone
    .optional()
    .describe('Where days are counted, as `Europe/Paris` or `-07:00`. Default: UTC.'),
  [HEADERS.key]: identifier
    .optional()
    .describe('For 7 days, a change is made once for each key, and a retry gets the first result.'),
  [HEADERS.madeAt]: time
    .optional()
    .describe('When a delayed write was made. It is refused if its scope has been erased since.'),
  [HEADERS.unerasedSince]: time
    .optional()
    .describe(
      "A time by the store's clock. A change is refused if its scope has been erased since.",
    ),
})

export function readHeaders(request: HonoRequest): { asked: Narrowing; delivery: Delivery } {
  const sent = Object.values(HEADERS).map((name) => [name, request.header(name)])
  const given = validate(requestHeaders, Object.fromEntries(sent))
  return {
    asked: {
      scope: given[HEADERS.scope] ?? {},
      asAgent: given[HEADERS.role] === 'agent',
      zone: given[HEADERS.timeZone],
    },
    delivery: {
      key: given[HEADERS.key],
      madeAt: given[HEADERS.madeAt],
      unerasedSince: given[HEADERS.unerasedSince],
    },
  }
}
