import type { RetentionRule } from '../../../core/govern/retention/rules.ts'
import type { Exposure } from '../../../core/govern/trust/exposure.ts'
import type { InferredReach } from '../../../model/copies/inferred-links.ts'
import type { Selector } from '../../../model/rules/selector.ts'
import type { Scope } from '../../../model/scope.ts'
import type { WriterTrust } from '../../../model/trust/writer.ts'
import { columns, counted, describeScope, inline } from './describe.ts'

export const UNPINNED =
  "Anyone can sign with a key of their own. To know that it is the store's, add --key."

const CONSEQUENCES: Record<WriterTrust['status'], string> = {
  trusted: 'is trusted again',
  probation: 'is on probation, so its writes wait for review',
  blocked: 'is blocked from writing',
}

export function describeWriter({ actor, user, score, status }: WriterTrust): string {
  const who = inline(actor) + (user === undefined ? '' : `, for the user ${inline(user)},`)
  return `The writer ${who} ${CONSEQUENCES[status]} (trust ${score.toFixed(2)}). See: asknown actors`
}

export function describeBytes({
  scrubbed,
  remains,
}: {
  scrubbed: boolean
  remains: string[]
}): string {
  return scrubbed
    ? "The bytes are gone from the store's files."
    : `The bytes may still be in:\n${remains.map((place) => `  - ${place}`).join('\n')}`
}

export function describeRetentionRule(rule: RetentionRule): string {
  const { name, framework, action, days, from } = rule
  const label = inline(framework ? `${name} (${framework})` : name)
  const start = from === 'observedAt' ? 'said' : 'saved'
  const deed = action === 'notify' ? 'report' : action
  return `${label}: ${deed} ${describeCoverage(rule)}, ${counted(days, 'day')} after they were ${start}`
}

export function describeReaders(exposed: readonly Exposure[]): string {
  const rows = exposed.map(({ actor, role, scope, times, memories, first, last }) => [
    actor ?? '(erased)',
    role,
    scope ? describeScope(scope) : '(erased)',
    ...[memories, times].map(String),
    first,
    last,
  ])
  return columns([['Actor', 'Role', 'Scope', 'Memories', 'Calls', 'First', 'Last'], ...rows])
}

/** For example: `private memories tagged health in user alice`. */
export function describeCoverage({ scope, memories }: Covered): string {
  const { kinds, tags, origins } = memories
  const privacy = memories.private === undefined ? '' : memories.private ? 'private ' : 'open '
  const tests = [anyOf('of kind', kinds), anyOf('tagged', tags), anyOf('of origin', origins)]
  const where = Object.keys(scope).length > 0 ? describeScope(scope) : 'the whole tenant'
  return [`${privacy}memories`, ...tests, `in ${where}`].filter(Boolean).join(' ')
}

export function anyOf(label: string, values: readonly string[] | undefined): string | undefined {
  return values && `${label} ${values.map(inline).join(' or ')}`
}

export interface Covered {
  scope: Scope
  memories: Selector
}

/** For a dry run: lists the inferred citations that widen the effect, and how to cut them. False if there are none. */
export function describeInferred({ inferred, inferredLinks = [] }: InferredReach): string | false {
  if (!inferred) return false
  return [
    `Of those, ${inferred} would be affected only through an inferred citation. To cut a false citation:`,
    ...inferredLinks.map(({ memory, source }) => `  asknown unrelate ${memory} repeats ${source}`),
  ].join('\n')
}
