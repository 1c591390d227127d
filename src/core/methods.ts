import type * as z from 'zod'
import { AsknownError } from '../model/errors.ts'
import type { Operation } from './gate/operation.ts'
import type { Handle } from './handle.ts'
import type { OPERATIONS } from './operations.ts'

// Of the operations only types are imported, so that the remote client can have a handle without the store's code.

/** In place of a field's name: this argument holds all the other fields. */
const REST = '...'

type Signatures<T> = {
  [Name in keyof T]: T[Name] extends Operation<infer Input>
    ? readonly (keyof z.input<Input> | typeof REST)[]
    : Signatures<T[Name]>
}

type Methods<T> = {
  [Name in keyof T]: T[Name] extends Operation<z.ZodType, infer Output>
    ? (...args: unknown[]) => Promise<z.output<Output>>
    : Methods<T[Name]>
}

/** For each operation, the fields of its input that its method takes by position. */
const SIGNATURES: Signatures<typeof OPERATIONS> = {
  remember: [REST],
  rememberAll: ['inputs'],
  rememberEach: ['inputs'],
  capture: ['messages', REST],
  reprocess: [REST],
  recall: ['query', REST],
  brief: [REST],
  feedback: ['bundle', REST],
  get: ['id', REST],
  list: [REST],
  why: ['id'],
  fact: ['key', REST],
  history: ['key', REST],
  beliefs: ['key', REST],
  correct: ['id', 'input'],
  retract: ['id', REST],
  confirm: ['id'],
  revalidate: ['id'],
  move: ['id', 'scope'],
  relate: ['from', 'type', 'to'],
  unrelate: ['from', 'type', 'to'],
  related: ['id', REST],
  forget: [REST],
  unblock: [REST],
  erasures: [REST],
  doctor: [],
  upkeep: [REST],
  export: [REST],
  import: ['records', REST],
  reindex: [],
  posture: [],
  census: [REST],
  profile: ['facet', REST],
  topics: [REST],
  persona: { get: [REST], accept: ['id', REST], reject: ['id', REST] },
  pages: { define: ['name', REST], get: ['name', REST], list: [REST], remove: ['name'] },
  episodes: { record: [REST], evaluate: ['id', 'outcome'], list: [REST] },
  procedures: { list: [REST], approve: ['id'] },
  review: { list: [REST], accept: ['id', REST], reject: ['id'], coexist: ['id'] },
  learning: { get: [], reset: [] },
  keys: { define: ['key', REST], list: [REST], used: [REST] },
  actors: { list: [REST], undo: ['actor', REST], exposure: ['actor', REST], reset: ['actor'] },
  policy: { add: ['name', REST], list: [REST], remove: ['name'], explain: [REST] },
  retention: {
    add: ['name', REST],
    list: [REST],
    remove: ['name'],
    run: [REST],
    unarchive: ['ids'],
  },
  holds: { place: ['name', REST], list: [REST], release: ['name'] },
  person: {
    find: ['user', REST],
    export: ['user', REST],
    erase: ['user', REST],
    restrict: ['user', REST],
    unrestrict: ['user'],
  },
  audit: {
    list: [REST],
    readers: ['id', REST],
    verify: [REST],
    checkpoint: [],
    export: [REST],
    adopt: [],
  },
  tokens: { create: [REST], list: [REST], revoke: ['id'] },
  patterns: { list: [], add: ['kind', 'pattern'], remove: ['kind'] },
}

/** Carries out the operation of that name, here or on a server. */
export type Send = (name: string, request: unknown) => Promise<unknown>

interface Group {
  [name: string]: readonly string[] | Group
}

/** The compiler holds both the signatures and `Handle` to the operations' declarations. */
export function createHandle(send: Send): Handle {
  return bind(SIGNATURES, send) as Methods<typeof OPERATIONS>
}

function bind(group: Group, send: Send, prefix = ''): object {
  const methods = Object.entries(group).map(([name, member]) => [
    name,
    Array.isArray(member)
      ? async (...args: unknown[]) => {
          expectNoMore(prefix + name, member, args)
          return send(prefix + name, gather(member, args))
        }
      : bind(member as Group, send, `${prefix}${name}.`),
  ])
  return Object.fromEntries(methods)
}

/** Options in the wrong place, such as `dryRun`, must not be dropped. A number is `map`'s index. */
function expectNoMore(name: string, signature: readonly string[], args: readonly unknown[]): void {
  const extra = args[signature.length]
  if (extra === undefined || typeof extra === 'number') return
  const form = signature.map((field) => (field === REST ? '{ … }' : field)).join(', ')
  const remedy = signature.at(-1) === REST ? 'Put all fields in that object.' : 'Leave it out.'
  throw new AsknownError('INVALID_INPUT', `${name}(${form}) takes no further argument. ${remedy}`)
}

/** Options that are no object are passed on as they are, for the gate to refuse. */
function gather(signature: readonly string[], args: readonly unknown[]): unknown {
  const { [REST]: rest = {}, ...named } = Object.fromEntries(
    signature.map((field, at) => [field, args[at]]),
  )
  return signature[0] === REST || typeof rest !== 'object' ? rest : { ...rest, ...named }
}
