import * as z from 'zod'
import { groupBy } from '../../model/collections.ts'
import {
  type Definition,
  definitionAt,
  keyRules,
  VALUE_TYPES,
} from '../../model/facts/definition.ts'
import { label } from '../../model/json.ts'
import { ORIGINS } from '../../model/origin.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { isoTime, toIso } from '../../model/time.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import { operation } from '../gate/operation.ts'

const keyDefinition = z.object({
  key: z.string(),
  type: z.enum(VALUE_TYPES).optional(),
  origins: z.array(z.enum(ORIGINS)).optional(),
  many: z.boolean(),
  recordedAt: isoTime,
})
export type KeyDefinition = z.output<typeof keyDefinition>

export const defineKey = operation({
  name: 'keys.define',
  summary: 'Set the rules of a key',
  args: ['key', '...'],
  permission: 'review',
  input: keyRules.extend({ key: label }),
  output: keyDefinition,
  run: (given, call) =>
    call.commit(async ({ definitions, state }, now) => {
      const { tenant, scope } = call.caller
      const definition: Definition = {
        ...given,
        id: call.id,
        seq: commitNumber(state),
        scope: call.keys.hashScope(tenant, scope),
        recordedAt: now,
      }
      await definitions.insert(definition)
      return toKeyDefinition(definition)
    }),
})

const listInput = z.strictObject(pageFields)
export type KeyListOptions = z.input<typeof listInput>

export const listKeys = operation({
  name: 'keys.list',
  summary: 'List the definitions of keys',
  permission: 'read',
  input: listInput,
  output: pageOf(keyDefinition),
  run: ({ limit, cursor = Infinity }, call) =>
    call.read(async ({ definitions }, now) => {
      const { tenant, scope } = call.caller
      const seen = await definitions.seenFrom(call.keys.hashScope(tenant, scope))
      const inForce = [...groupBy(seen, ({ key }) => key).values()]
        .flatMap((made) => definitionAt(made, now) ?? [])
        .filter(({ seq }) => seq < cursor)
        .sort((a, b) => b.seq - a.seq)
      const page = inForce.slice(0, limit)
      return toPage(
        page.map(toKeyDefinition),
        inForce.length > limit ? page.at(-1)?.seq : undefined,
      )
    }),
})

function toKeyDefinition({ key, type, origins, many, recordedAt }: Definition): KeyDefinition {
  return {
    key,
    ...(type && { type }),
    ...(origins && { origins }),
    many,
    recordedAt: toIso(recordedAt),
  }
}
