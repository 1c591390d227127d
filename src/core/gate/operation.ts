import type * as z from 'zod'
import type { Permission } from '../../model/identity.ts'
import type { Call } from './call.ts'

type FieldOf<Input> = unknown extends Input ? string : keyof Input & string

/** An operation, declared once. The gate runs it, and every surface is derived from it. */
export interface Operation<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
> {
  /** The method name on a handle, and the action in the audit log. A dot makes a group, as in `review.list`. */
  name: string
  /** What it does, for the API's description. */
  summary: string
  /**
   * The input fields that the method takes as positional arguments. `...` is an object of all other fields. Default:
   * `['...']`.
   */
  args?: readonly (FieldOf<z.input<Input>> | '...')[]
  permission: Permission
  /** The operation affects the whole tenant, so the caller's scope must set no other field. */
  wholeTenant?: true
  /** The operation reveals the memories that its event names. Implied by the `read` permission. */
  shows?: true
  /** The operation is about the log, so it runs even if the store cannot catch up with the log. It reveals no memory. */
  despiteLog?: true
  input: Input
  /** The input's only field, if that is a long list. Its items are validated in small batches. */
  longList?: FieldOf<z.input<Input>>
  output: Output
  /** The memory ids in the input, which are logged if the call is refused. */
  names?(input: z.output<Input>): readonly string[]
  run(input: z.output<Input>, call: Call): Promise<z.output<Output>>
}

export function operation<Input extends z.ZodType, Output extends z.ZodType>(
  declaration: Operation<Input, Output>,
): Operation<Input, Output> {
  return declaration
}
