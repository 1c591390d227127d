import type * as z from 'zod'
import type { Permission } from '../../model/identity.ts'
import type { Call } from './call.ts'

type FieldOf<Input> = unknown extends Input ? string : keyof Input & string

/** An operation, declared once. The gate runs it, and every surface is derived from it. */
export interface Operation<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
> {
  /** Its method on a handle, and its action in the audit log. A dot makes a group. */
  name: string
  /** What it does, for the API's description. */
  summary: string
  /** The fields of its input that its method takes by position, where `...` holds all the others. Default: only that. */
  args?: readonly (FieldOf<z.input<Input>> | '...')[]
  permission: Permission
  /** It concerns the whole tenant, so the caller's scope must set no other field. */
  wholeTenant?: true
  /** It gives out the memories that its event names, as every `read` does. */
  shows?: true
  /** It is about the log, so it runs even if the store cannot catch up with that. It shows no memory. */
  despiteLog?: true
  input: Input
  /** A list that is all of its input, and whose items are checked a few at a time. */
  longList?: FieldOf<z.input<Input>>
  output: Output
  /** The ids that the input names. A refusal is logged with them. */
  names?(input: z.output<Input>): readonly string[]
  run(input: z.output<Input>, call: Call): Promise<z.output<Output>>
}

export function operation<Input extends z.ZodType, Output extends z.ZodType>(
  declaration: Operation<Input, Output>,
): Operation<Input, Output> {
  return declaration
}
