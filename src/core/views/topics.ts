import type * as z from 'zod'
import { groupBy, keyBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { mapPaced } from '../../model/pace.ts'
import { stands } from '../../model/standing/standing.ts'
import { Analyser } from '../../model/text/analysis.ts'
import { countUpTo, filled, prose } from '../../model/validation.ts'
import type { Cluster } from '../../model/views/clusters.ts'
import { entitiesOf } from '../../model/views/entities.ts'
import { type Content, view } from '../../model/views/view.ts'
import { operation } from '../gate/operation.ts'
import { deliver, viewOptions } from './deliver.ts'
import type { Inputs, ViewInput } from './inputs.ts'

/** How many of the newest memories are clustered, plus how many of a query's best matches, however old. */
const MOST_MEMBERS = 2000
const MOST_MATCHES = 100

const input = viewOptions.extend({
  /** A broad question. Only the topics relevant to it are returned, best first. */
  query: filled(prose(LIMITS.queryBytes)).optional(),
  /** Only the topic that has this id, or contains the memory with this id. */
  topic: label.optional(),
  /** How many topics. Default 20, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(20),
  /** How many memories per topic. Default 3, or 100 with `topic`. At most 1,000. */
  lines: countUpTo(LIMITS.viewLines).optional(),
})
export type TopicsOptions = z.input<typeof input>
type Request = Pick<z.output<typeof input>, 'query' | 'topic' | 'limit' | 'lines'>

export const topics = operation({
  name: 'topics',
  summary: 'Read the memories in clusters, each with a label',
  permission: 'read',
  input,
  output: view,
  run: (request, call) => deliver(call, request, (inputs) => topicsOf(inputs, request)),
})

export async function topicsOf(
  inputs: Inputs,
  { query, topic, limit, lines = topic ? 100 : 3 }: Request,
): Promise<Content> {
  const newest = await inputs.once('newest', () => inputs.newest({}, MOST_MEMBERS))
  const matches = query === undefined ? [] : await inputs.matching(query, {}, MOST_MATCHES)
  const standing = [...newest, ...matches].filter(({ status }) => stands(status.standing))
  const members = keyBy(standing, ({ memory }) => memory.id)
  let clusters = await inputs.once(`clusters of ${[...members.keys()]}`, () =>
    clustersAmong(inputs, [...members.values()]),
  )

  if (query !== undefined) {
    const scores = new Map(matches.map(({ memory, score }) => [memory.id, score]))
    clusters = bearingOn(clusters, scores, (id) => members.has(id))
  }
  if (topic !== undefined) clusters = clusters.filter(({ members }) => members.includes(topic))
  if (topic !== undefined && clusters.length === 0) {
    const remedy = 'Topics change with the memories: list them again.'
    throw new AsknownError('NOT_FOUND', `There is no such topic in this scope. ${remedy}`)
  }

  inputs.truncated ||= newest.length === MOST_MEMBERS || clusters.length > limit
  const shown = clusters.slice(0, limit)
  for (const id of shown.flatMap((cluster) => cluster.members)) inputs.uncited.add(id)
  return {
    title: 'Topics',
    blocks: shown.map((cluster) => ({
      id: cluster.id,
      title: cluster.label,
      size: cluster.members.length,
      lines: cluster.members
        .slice(0, lines)
        .map((id) => inputs.lineOf(members.get(id) as ViewInput)),
    })),
  }
}

async function clustersAmong(
  { tables }: Inputs,
  members: readonly ViewInput[],
): Promise<Cluster[]> {
  const { clustersOf } = await import('../../model/views/clusters.ts')
  const citations = await tables.citations.find(
    'citing',
    members.map(({ memory }) => memory.id),
  )
  const cited = groupBy(citations, ({ citing }) => citing)
  const analyser = new Analyser()
  return clustersOf(
    await mapPaced(
      members.toSorted((a, b) => a.memory.seq - b.memory.seq),
      ({ memory, links }) => ({
        id: memory.id,
        entities: entitiesOf(memory, analyser),
        links: [...links, ...(cited.get(memory.id) ?? []).map((one) => one.cited).sort()],
      }),
    ),
  )
}

/** The topics that contain a match, with the matches first. Matches in no topic form a last group. */
function bearingOn(
  clusters: readonly Cluster[],
  scores: ReadonlyMap<string, number>,
  isMember: (id: string) => boolean,
): Cluster[] {
  const scoreOf = (id: string): number => scores.get(id) ?? 0
  const totalOf = ({ members }: Cluster): number =>
    members.reduce((sum, id) => sum + scoreOf(id), 0)
  const clustered = new Set(clusters.flatMap(({ members }) => members))
  const loose = [...scores.keys()].filter((id) => isMember(id) && !clustered.has(id))
  return [
    ...clusters
      .filter((cluster) => totalOf(cluster) > 0)
      .sort((a, b) => totalOf(b) - totalOf(a))
      .map((cluster) => ({
        ...cluster,
        members: cluster.members.toSorted((a, b) => scoreOf(b) - scoreOf(a)),
      })),
    ...(loose[0] ? [{ id: loose[0], label: 'Other matches', members: loose }] : []),
  ]
}
