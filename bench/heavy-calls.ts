import { readFileSync } from 'node:fs'
import type { Handle, MemoryInput, Store } from 'asknown'
import { chunks } from '../src/model/collections.ts'
import { LIMITS } from '../src/model/limits.ts'

const NOTES: string[] = readFileSync(new URL('coding/notes.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).text)

export const CUSTOMERS = 10_000
const MEMORIES_A_CUSTOMER = 5

let made = 0

/** Each differs from all that were made before, in any process. */
export function notes(length: number): MemoryInput[] {
  return Array.from({ length }, () => ({
    text: `${NOTES[made++ % NOTES.length]} (${process.pid} ${made})`,
  }))
}

/** Gives a tenant its customers, and one project with a batch of notes. */
export async function fillTenant(store: Store, tenant: string): Promise<void> {
  const users = Array.from({ length: CUSTOMERS }, (_, at) => `customer${at}`)
  const as = (scope: object): Handle =>
    store.as({ actor: 'bench', role: 'owner', scope: { tenant, ...scope } })
  for (const some of chunks(users, 100)) {
    const turns = (): MemoryInput[] =>
      notes(MEMORIES_A_CUSTOMER).map((note) => ({ ...note, kind: 'turn' }))
    await Promise.all(some.map((user) => as({ user }).rememberAll(turns())))
  }
  await as({}).rememberAll(notes(LIMITS.batch))
}

let erased = 0

/** Each is for an owner of such a tenant. */
export const HEAVY_CALLS: Record<string, (owner: Handle) => Promise<unknown>> = {
  'a batch of 10,000': (owner) => owner.rememberAll(notes(LIMITS.batch)),
  'a deep verification': (owner) => owner.audit.verify({ deep: true }),
  'person.find': (owner) => owner.person.find('customer7', { names: ['Ada Lovelace'] }),
  topics: (owner) => owner.topics(),
  'an erasure and its scrub': (owner) => owner.person.erase(`customer${100 + erased++}`),
}
