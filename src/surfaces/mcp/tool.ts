import type { ToolAnnotations } from '@modelcontextprotocol/server'
import type * as z from 'zod'
import type { Handle } from '../../core/handle/handle.ts'

export interface Reply {
  text: string
  /** The id of the review item, if the call challenged another memory and needs the user's verdict. */
  challenge?: string
}

export interface Tool<Input extends z.ZodType = z.ZodType> {
  description: string
  /**
   * The schema shown to the model. The gate does the validation, so that refusals are logged. A request
   * never includes the caller's identity or scope.
   */
  input: Input
  annotations: ToolAnnotations
  run(memory: Handle, request: z.input<Input>): Promise<string | Reply>
}

export function tool<Input extends z.ZodType>(declaration: Tool<Input>): Tool<Input> {
  return declaration
}
