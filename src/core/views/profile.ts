import type * as z from 'zod'
import { groupBy } from '../../model/collections.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { label } from '../../model/json.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { TOPIC_TRAITS } from '../../model/memory/topics.ts'
import type { Told } from '../../model/statements/told.ts'
import { UserProfile, worthOf } from '../../model/statements/told.ts'
import { facetOf, isOfFacet } from '../../model/views/facets.ts'
import { type Content, view } from '../../model/views/view.ts'
import { operation } from '../gate/operation.ts'
import { notesOfUser, statementsOf, toldByFacts } from '../recall/profile-lines.ts'
import { deliver, viewOptions } from './deliver.ts'
import type { Inputs } from './inputs.ts'

const input = viewOptions.extend({
  /** Default: all of them, each as a block. */
  facet: label.optional(),
  /** Default: `user:ID`, else `project:ID`, else `tenant`, by the handle's scope. */
  subject: label.optional(),
})
export type ProfileOptions = Omit<z.input<typeof input>, 'facet'>

export const profile = operation({
  name: 'profile',
  summary: "Read a subject's facts and lasting statements, by facet",
  args: ['facet', '...'],
  permission: 'read',
  input,
  output: view,
  run: (request, call) => deliver(call, request, (inputs) => profileOf(inputs, request)),
})

export async function profileOf(
  inputs: Inputs,
  {
    facet,
    subject = defaultSubject(inputs.call.caller.scope),
  }: Pick<z.output<typeof input>, 'facet' | 'subject'>,
): Promise<Content> {
  const records = await inputs.records(subject, (key) => !facet || isOfFacet(key, facet))
  const { call, tables, terms } = inputs
  const read = { call, tables, bounds: { ...terms, filter: {} } }
  const facts = await toldByFacts(read, inputs.factLines(records))
  const shelves = await inputs.shelves()
  const found = [...facts, ...(await statementsOf(read, shelves, subject))]
  // A note imported from another product counts as a statement, until an extractor has read it.
  const isUnread = ({ id, ref }: Memory): boolean =>
    ref !== undefined && !found.some(({ turns }) => turns.includes(id))
  const imported =
    subject === defaultSubject(call.caller.scope) ? await notesOfUser(read, shelves, isUnread) : []
  const userProfile = new UserProfile([...found, ...imported])
  const ofFacet = (told: Told): boolean =>
    !facet || isOfFacet(TOPIC_TRAITS[told.topic].facet, facet)

  // A statement that may have changed a fact goes right before the fact, whatever its own topic.
  const placed = new Map<Told, string>()
  const place = (told: Told, block: string): void => {
    for (const one of [...userProfile.laterThan(told), told])
      if (!placed.has(one)) placed.set(one, facet ?? block)
  }
  for (const told of facts.filter(({ line }) => line.fact))
    place(told, facetOf(told.line.fact?.key ?? ''))
  for (const told of userProfile.ranked)
    if (!told.line.fact && ofFacet(told)) place(told, TOPIC_TRAITS[told.topic].facet)

  const worthOfBlock = (own: readonly Told[]): number =>
    Math.max(0, ...own.filter(({ line }) => !line.fact).map(worthOf))
  const blocks = [...groupBy([...placed.keys()], (told) => placed.get(told) ?? '')]
    .sort(([, a], [, b]) => worthOfBlock(b) - worthOfBlock(a))
    .map(([id, own]) => ({ id, title: id, lines: own.map(({ line }) => line) }))
  return {
    title: `Profile of ${subject}`,
    blocks: facet && blocks.length === 0 ? [{ id: facet, title: facet, lines: [] }] : blocks,
  }
}
