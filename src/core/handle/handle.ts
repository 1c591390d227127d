import type { Operation } from '../gate/operation.ts'
import { everyday } from './everyday.ts'
import { governance } from './governance.ts'
import { knowledge } from './knowledge.ts'
import { type Bind, methodFor, OPTIONS, type Send } from './method.ts'

// Each operation is listed once, in `everyday`, `governance` or `knowledge`. The handle, its type, the server's routes
// and the client's table of arguments are all derived from those lists.

/** A store as one caller sees it. Every call is authorised for that caller, and logged. */
export interface Handle
  extends ReturnType<typeof everyday>,
    ReturnType<typeof governance>,
    ReturnType<typeof knowledge> {}

function handleOf(make: (operation: Operation) => unknown): Handle {
  const bind = make as unknown as Bind
  return Object.assign(everyday(bind), knowledge(bind), governance(bind))
}

export function argumentsOf({ args = [OPTIONS] }: Operation): readonly string[] {
  return args
}

export function createHandle(send: Send): Handle {
  return handleOf((operation) => methodFor(operation.name, argumentsOf(operation), send))
}

const declared = new Map<string, Operation>()
handleOf((operation) => declared.set(operation.name, operation))

export const DECLARED: readonly Operation[] = [...declared.values()]

export function operationNamed(name: string): Operation {
  const found = declared.get(name)
  if (!found) throw new Error(`No operation is named ${name}.`)
  return found
}
