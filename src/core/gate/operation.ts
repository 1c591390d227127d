import type * as z from 'zod'
import type { Permission } from '../../model/identity.ts'
import type { Call } from './call.ts'

/** An operation, declared once. The gate runs it, and every surface is derived from it. */
export interface Operation<
  Args extends unknown[] = never,
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
> {
  /** Its method on a handle, and its action in the audit log. A dot makes a group. */
  name: string
  permission: Permission
  /** It concerns the whole tenant, so the caller's scope must set no other field. */
  wholeTenant?: true
  /** It gives out the memories that its event names, as every `read` does. */
  shows?: true
  /** It is about the log, so it runs even if the store cannot catch up with that. It shows no memory. */
  despiteLog?: true
  input: Input
  output: Output
  /** Gathers its method's arguments into one input. */
  request(...args: Args): unknown
  /** The ids that the input names. A refusal is logged with them. */
  names?(input: z.output<Input>): readonly string[]
  run(input: z.output<Input>, call: Call): Promise<z.output<Output>>
}

export function operation<
  Args extends unknown[],
  Input extends z.ZodType,
  Output extends z.ZodType,
>(declaration: Operation<Args, Input, Output>): Operation<Args, Input, Output> {
  return declaration
}

/** For a method that takes a main argument and then options. Options that are no object fail. */
export function withOptions(main: object, options: unknown = {}): unknown {
  return typeof options === 'object' ? { ...options, ...main } : options
}
