import type * as z from 'zod'
import { groupBy, keyBy, unique } from '../../model/collections.ts'
import { usual } from '../../model/extraction/vocabulary.ts'
import { type Claim, defaultSubject } from '../../model/facts/claim.ts'
import type { KeyRecord } from '../../model/facts/entries.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { stands } from '../../model/standing/standing.ts'
import { isOfFacet } from '../../model/views/facets.ts'
import { agreementsOn, patternOf } from '../../model/views/patterns.ts'
import { type Content, type Line, view } from '../../model/views/view.ts'
import { operation } from '../gate/operation.ts'
import { formedPage, nameOf } from '../read/formed.ts'
import { deliver, viewOptions } from './deliver.ts'
import type { Inputs } from './inputs.ts'

/** Default: `user:ID`, else `project:ID`, else `tenant`, by the handle's scope. */
export const subject = label.optional()

const input = viewOptions.extend({ subject })
export type PersonaOptions = z.input<typeof input>

export const getPersona = operation({
  name: 'persona.get',
  summary: 'Read lasting preferences, and inferred patterns',
  permission: 'read',
  input,
  output: view,
  run: (request, call) => deliver(call, request, (inputs) => personaOf(inputs, request.subject)),
})

export async function personaOf(inputs: Inputs, given: string | undefined): Promise<Content> {
  const { subject, preferences, patterns } = await traitsOf(inputs, given)
  const verdicts = await verdictsIn(inputs)
  const accepted = patterns.filter(({ id }) => verdicts.get(id) === true)
  return {
    title: `Persona of ${subject}`,
    blocks: [
      { id: 'preferences', title: 'Stated preferences', lines: preferences },
      {
        id: 'patterns',
        title: 'Inferred patterns',
        lines: accepted.map((line) => ({ ...line, label: 'inferred' })),
      },
      {
        id: 'proposed',
        title: 'Proposed patterns',
        lines: patterns.filter(({ id }) => !verdicts.has(id)),
      },
    ],
  }
}

const isLasting = ({ scope, validUntil, origin, kind }: Outline): boolean =>
  scope.session === undefined &&
  validUntil === undefined &&
  origin !== 'external' &&
  kind !== 'event'

export async function traitsOf(
  inputs: Inputs,
  given: string | undefined,
): Promise<{ subject: string; preferences: Line[]; patterns: Line[] }> {
  const own = defaultSubject(inputs.call.caller.scope)
  const subject = given ?? own
  const records = await inputs.records(subject, () => true)
  const stated = await statedIn(inputs, records)
  const notes =
    subject === own ? await inputs.newest({ kinds: ['preference'] }, LIMITS.recallItems) : []
  const plain = notes.filter(({ memory }) => memory.claimCount === 0 && isLasting(memory))
  const open = records.filter(
    ({ key }) => !usual(key) && !stated.some(({ fact }) => fact?.key === key),
  )
  return {
    subject,
    preferences: [...stated, ...plain.map((one) => inputs.lineOf(one))],
    patterns: await patternsIn(inputs, open),
  }
}

async function statedIn(inputs: Inputs, records: readonly KeyRecord[]): Promise<Line[]> {
  const ids = unique(records.flatMap(({ claims }) => claims.map(({ memory }) => memory)))
  const memories = keyBy(await inputs.tables.memories.outlines('id', ids), ({ id }) => id)
  // Keep an erased claim, so that no value that it had ended comes back.
  const isKept = ({ memory, op, validUntil }: Claim): boolean => {
    const made = memories.get(memory)
    return !made || op === 'end' || (isLasting(made) && validUntil === undefined)
  }
  const lasting = records.map((record) => ({ ...record, claims: record.claims.filter(isKept) }))
  return inputs
    .factLines(lasting)
    .filter(
      ({ fact, cites }) =>
        isOfFacet(fact?.key ?? '', 'preferences') ||
        cites.some((id) => memories.get(id)?.kind === 'preference'),
    )
}

async function patternsIn(
  { tables, terms }: Inputs,
  records: readonly KeyRecord[],
): Promise<Line[]> {
  const agreements = records.flatMap((record) =>
    agreementsOn(record, terms.moment).map((agreeing) => ({ record, agreeing })),
  )
  const ids = unique(
    agreements.flatMap(({ agreeing }) => agreeing.map(({ claim }) => claim.memory)),
  )
  const citations = groupBy(await tables.citations.find('citing', ids), ({ citing }) => citing)
  const witnesses = (await tables.memories.byIds(ids))
    .filter(({ memory }) => !memory.private)
    .map(({ memory }) => ({
      ...memory,
      cites: (citations.get(memory.id) ?? []).map(({ cited }) => cited),
    }))
  const byId = keyBy(witnesses, ({ id }) => id)
  return agreements.flatMap(({ record, agreeing }) => patternOf(record, agreeing, byId) ?? [])
}

/** By pattern id, whether the latest verdict in use accepts the pattern. */
async function verdictsIn({ call, tables, terms }: Inputs): Promise<Map<string, boolean>> {
  const { clearance, moment } = terms
  const request = {
    form: 'verdict',
    clearance,
    knownAt: moment.knownAt,
    limit: LIMITS.pageItems,
  } as const
  const { memories, assessment } = await formedPage(call, tables, request)
  const standing = memories.filter((memory) => stands(assessment.statusOf(memory).standing))
  return new Map(
    standing
      .reverse()
      .map((memory) => [nameOf(memory), memory.form?.type === 'verdict' && memory.form.accepted]),
  )
}
