import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { validate } from '../../model/validation.ts'
import { type Operation, operation } from '../gate/operation.ts'
import { clearanceOf } from '../lookup/lookup.ts'
import { changeResult } from '../marks/outcome.ts'
import { ALL_OR_NOTHING, writeIn } from '../write/write.ts'
import { Inputs } from './inputs.ts'
import { subject, traitsOf } from './persona.ts'

const verdictInput = z.strictObject({ id: label, subject })
export type PersonaVerdictOptions = Omit<z.input<typeof verdictInput>, 'id'>

/** A verdict is a memory that cites the pattern's evidence, and so is erased with any of that evidence. */
function verdict(
  name: string,
  summary: string,
  accepted: boolean,
): Operation<typeof verdictInput, typeof changeResult> {
  return operation({
    name,
    summary,
    args: ['id', '...'],
    permission: 'review',
    input: verdictInput,
    output: changeResult,
    run: ({ id, subject }, call) =>
      call.commit(async (tables) => {
        const clearance = clearanceOf(call, { includePrivate: false })
        const inputs = new Inputs(call, tables, {
          clearance,
          moment: call.present,
          context: {},
        })
        const pattern = (await traitsOf(inputs, subject)).patterns.find((line) => line.id === id)
        if (!pattern) {
          const remedy = 'Its evidence may have changed. Take the id from a line of the persona.'
          throw new AsknownError('NOT_FOUND', `There is no such pattern in this scope. ${remedy}`)
        }
        const evidence = await tables.memories.outlines('id', pattern.cites)
        for (const memory of evidence) call.access.expect('review', memory)
        const draft = validate(memoryInput, {
          text: `${accepted ? 'Accepted' : 'Rejected'} as a pattern: ${pattern.text}`,
          kind: 'pattern',
          origin: 'agent',
          tags: unique(evidence.flatMap(({ tags }) => tags)).slice(0, LIMITS.tags),
          metadata: { name: id },
          cites: pattern.cites,
        })
        const written = await writeIn(
          call,
          tables,
          [{ ...draft, form: { type: 'verdict', accepted } }],
          ALL_OR_NOTHING,
        )
        return changeResult.parse(written[0])
      }),
  })
}

export const acceptPattern = verdict(
  'persona.accept',
  'Let an inferred pattern into the persona',
  true,
)
export const rejectPattern = verdict(
  'persona.reject',
  'Keep an inferred pattern out of the persona',
  false,
)
