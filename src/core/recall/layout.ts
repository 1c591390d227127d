import type { EventDetail } from '../../model/audit/event.ts'
import { unlessEmpty } from '../../model/collections.ts'
import type { Instant, Moment } from '../../model/time.ts'
import type { Call } from '../gate/call.ts'
import { type Bundle, type Found, shownIn } from './bundle.ts'

const TAG_LENGTH = 3

const ELLIPSES = /^…\s?|…$/g

/** A short hash of a fact's name. It differs between events, so the log does not show who has the same facts. */
export function tagOf({ keys, caller }: Call, event: string, fact: readonly string[]): string {
  return keys.label(caller.tenant, JSON.stringify([event, ...fact])).slice(0, TAG_LENGTH)
}

interface Circumstances extends Pick<Found, 'isTerse'> {
  moment: Moment
  /** The text of an item, before it was cut. */
  wholeOf(id: string): string | undefined
}

/** What the audit event needs to rebuild the bundle. Undefined for the usual bundle, which has only whole items. */
export function layoutOf(
  call: Call,
  bundle: Pick<Bundle, 'profile' | 'facts' | 'items'>,
  { moment, wholeOf, isTerse }: Circumstances,
): EventDetail['layout'] {
  const { profile = [], facts, items } = bundle
  const shown = shownIn(bundle)
  const cuts = items.flatMap(({ id, text, excerpted }, at): [number, number, number][] => {
    if (!excerpted) return []
    const excerpt = text.replace(ELLIPSES, '')
    const start = Math.max(0, wholeOf(id)?.indexOf(excerpt) ?? 0)
    return [[at, start, start + excerpt.length]]
  })
  const unlessNow = (time: Instant): Instant | undefined =>
    time === call.present.clock ? undefined : time
  const parts = {
    profile: unlessEmpty(
      profile.map(({ id, fact }) => (fact ? tagOf(call, call.id, [id]) : shown.indexOf(id))),
    ),
    facts: unlessEmpty(facts.map(({ subject, key }) => tagOf(call, call.id, [subject, key]))),
    cuts: unlessEmpty(cuts),
    terse: isTerse || undefined,
  }
  const times = shown.length > 0 && {
    validAt: unlessNow(moment.validAt),
    knownAt: unlessNow(moment.knownAt),
  }
  const layout = { ...parts, ...times }
  return Object.values(layout).some((part) => part !== undefined) ? layout : undefined
}
