import * as z from 'zod'
import { chunks, countBy, groupBy, keyBy } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { KINDS } from '../../model/memory/memory.ts'
import { TEMPERATURES, temperatureOf } from '../../model/memory/temperature.ts'
import { STANDINGS, type Status } from '../../model/standing/standing.ts'
import { type Moment, momentFields } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { assess } from '../lookup/standing-inputs.ts'

const input = z.strictObject(momentFields)
export type CensusOptions = z.input<typeof input>

const countsOf = <const Name extends string>(names: readonly Name[]) =>
  z.partialRecord(z.enum(names), z.int())

const largest = z.array(z.object({ name: z.string(), memories: z.int() }))

const report = z.object({
  memories: z.int(),
  /** In each of these three, a count of 0 is left out. */
  standings: countsOf(STANDINGS),
  temperatures: countsOf(TEMPERATURES),
  kinds: countsOf(KINDS),
  /** The 100 with the most memories. */
  users: largest,
  projects: largest,
})
export type Census = z.output<typeof report>

export const census = operation({
  name: 'census',
  summary: 'Count the memories within the scope',
  permission: 'audit',
  input,
  output: report,
  run: (request, call) =>
    call.readAt(request, async (tables, moment) => {
      const shelves = keyBy(await tables.shelves.within(call.caller.scope), ({ id }) => id)
      const when = { knownAt: moment.knownAt, begunBy: request.validAt }
      const rows = await tables.selections.roll([...shelves.keys()], when)
      const eventful = rows.filter(({ isEventful }) => isEventful).map(({ seq }) => seq)
      const assessed = await standingsOf(call, tables, eventful, moment)
      // Hidden duplicates are left out, as they are in lists.
      const all = rows.filter(({ seq }) => assessed.get(seq)?.reason?.cause !== 'duplicate')

      const largestBy = (field: 'user' | 'project'): Census['users'] =>
        [...groupBy(all, ({ shelf }) => shelves.get(shelf)?.scope[field])]
          .flatMap(([name, { length }]) => (name === undefined ? [] : { name, memories: length }))
          .sort((a, b) => b.memories - a.memories || (a.name < b.name ? -1 : 1))
          .slice(0, LIMITS.relatives)
      return {
        memories: all.length,
        standings: countBy(all, ({ seq }) => assessed.get(seq)?.standing ?? 'current'),
        temperatures: countBy(all, (memory) => temperatureOf(memory, moment.clock)),
        kinds: countBy(all, ({ kind }) => kind),
        users: largestBy('user'),
        projects: largestBy('project'),
      }
    }),
})

async function standingsOf(
  call: Call,
  tables: Tables,
  seqs: readonly number[],
  moment: Moment,
): Promise<Map<number, Status>> {
  const found = new Map<number, Status>()
  for (const some of chunks(seqs, LIMITS.pageItems)) {
    const memories = await tables.memories.outlines('seq', some)
    const assessment = await assess(call, tables, memories, moment)
    for (const memory of memories) found.set(memory.seq, assessment.statusOf(memory))
  }
  return found
}
