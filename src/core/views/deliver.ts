import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { context } from '../../model/facts/condition.ts'
import { expectOverseer } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import { momentFields, toIso } from '../../model/time.ts'
import { countUpTo } from '../../model/validation.ts'
import { layOut } from '../../model/views/layout.ts'
import type { Content, View } from '../../model/views/view.ts'
import type { Call } from '../gate/call.ts'
import { clearanceOf, outlinesInReach } from '../lookup/lookup.ts'
import { Inputs } from './inputs.ts'
import { keepProse, proseOf } from './prose.ts'

export const viewOptions = z.strictObject({
  ...momentFields,
  /** Conditional facts that this context rules out are left out. */
  context: context.default({}),
  /** Owners: also use private memories. */
  includePrivate: z.boolean().default(false),
  /** The token budget for `text`. Default 4,000, at most 200,000. */
  tokens: countUpTo(LIMITS.recallTokens).default(4000),
  /** Also have the narrator, if there is one, write the view as prose. */
  prose: z.boolean().default(false),
})
export type ViewOptions = z.input<typeof viewOptions>
type Request = z.output<typeof viewOptions>

/** The most times that a view is built. It is rebuilt if an input is erased or denied during a build. */
const MOST_BUILDS = 5
const MOST_WRITINGS = 2

interface Build {
  view: View
  inputs: string[]
}

/**
 * Builds a view at each read. No view is stored: checking a stored one against both clocks and the current rules would
 * read as much, and this leaves nothing to invalidate or erase. The cost is that topics are clustered at every read.
 * Building and narrating take time, so the inputs are checked again just before the view is returned.
 */
export async function deliver(
  call: Call,
  request: Request,
  contentOf: (inputs: Inputs) => Promise<Content>,
): Promise<View> {
  if (request.includePrivate) expectOverseer(call.caller, 'includePrivate')
  let written: { of: string; prose: string | undefined } | undefined
  for (let builds = 0, writings = 0; builds < MOST_BUILDS; builds++) {
    const { view, inputs } = await build(call, request, contentOf)
    const readable = await call.read((tables) =>
      outlinesInReach(tables, clearanceOf(call, request), inputs),
    )
    if (readable.size < inputs.length) continue
    const wantsProse = request.prose && view.text !== ''
    if (wantsProse && written?.of !== view.text && writings++ < MOST_WRITINGS) {
      written = { of: view.text, prose: await proseOf(call, view, [...readable.values()]) }
      continue
    }
    call.record({ memories: view.cites })
    const prose = written?.of === view.text ? written.prose : undefined
    if (prose === undefined)
      return { ...view, degraded: [...view.degraded, ...(wantsProse ? ['narrator'] : [])] }
    keepProse(call, view, prose)
    return { ...view, prose }
  }
  throw new AsknownError('UNAVAILABLE', 'The memories in the view keep being erased. Try again.')
}

function build(
  call: Call,
  request: Request,
  contentOf: (inputs: Inputs) => Promise<Content>,
): Promise<Build> {
  return call.readAt(request, async (tables, moment) => {
    const terms = { moment, context: request.context, clearance: clearanceOf(call, request) }
    const inputs = new Inputs(call, tables, terms)
    const layout = layOut(await contentOf(inputs), request.tokens)
    const view = {
      id: call.id,
      validAt: toIso(moment.validAt),
      knownAt: toIso(moment.knownAt),
      ...layout,
      truncated: layout.truncated || inputs.truncated,
      degraded: [...inputs.degraded],
    }
    return { view, inputs: unique([...view.cites, ...inputs.uncited]) }
  })
}
