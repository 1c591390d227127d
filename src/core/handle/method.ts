import type * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'

/** Used in place of a field name, for the argument that contains all the other fields. */
export const OPTIONS = '...'

type Method = (...args: never[]) => Promise<unknown>

/** Makes an operation's method. The compiler checks the method's result against the operation's output schema. */
export type Bind = <Signature extends Method>(operation: {
  output: z.ZodType<Awaited<ReturnType<Signature>>>
}) => Signature

/** Runs the named operation, locally or on a server. */
export type Send = (name: string, request: unknown) => Promise<unknown>

/** Returns a method that gathers its arguments into an operation's input, and sends the input. */
export function methodFor(name: string, fields: readonly string[], send: Send): Method {
  return async (...args: unknown[]) => {
    expectNoMore(name, fields, args)
    return send(name, gather(fields, args))
  }
}

/** Misplaced options, such as `dryRun`, must not be ignored. A number is allowed, since `Array.map` passes an index. */
function expectNoMore(name: string, fields: readonly string[], args: readonly unknown[]): void {
  const extra = args[fields.length]
  if (extra === undefined || typeof extra === 'number') return
  const form = fields.map((field) => (field === OPTIONS ? '{ … }' : field)).join(', ')
  const remedy = fields.at(-1) === OPTIONS ? 'Put all fields in that object.' : 'Leave it out.'
  throw new AsknownError('INVALID_INPUT', `${name}(${form}) takes no further argument. ${remedy}`)
}

/** Options that are not an object are passed through, for the gate to refuse. */
function gather(fields: readonly string[], args: readonly unknown[]): unknown {
  const { [OPTIONS]: rest = {}, ...named } = Object.fromEntries(
    fields.map((field, at) => [field, args[at]]),
  )
  return fields[0] === OPTIONS || typeof rest !== 'object' ? rest : { ...rest, ...named }
}
