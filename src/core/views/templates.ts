import * as z from 'zod'
import { groupBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { canonical, label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Memory } from '../../model/memory.ts'
import { memoryInput } from '../../model/memory-input.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { depthOf, scope, scopeKey } from '../../model/scope.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { stands } from '../../model/standing/standing.ts'
import { type Instant, toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import { type Template, template } from '../../model/views/template.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { formedPage, nameOf, versionOf } from '../read/formed.ts'
import { authorityOf } from '../revise/authority.ts'
import { addMarks } from '../revise/marking.ts'
import { ALL_OR_NOTHING } from '../write/remember.ts'
import { writing } from '../write/write.ts'
import { clearanceOf } from './deliver.ts'

const definition = z.object({
  /** Of the memory that holds it. */
  id: z.string(),
  name: z.string(),
  version: z.number(),
  scope,
  recordedAt: z.string(),
  template: z.custom<Template>(),
})

/** One version of a page's template. */
export type PageDefinition = z.output<typeof definition>

/** A page's templates in one scope. */
export interface Versions {
  /** Newest first. */
  all: Memory[]
  /** The one in force, unless the page has been removed. */
  current: Memory | undefined
}

const NONE: Versions = { all: [], current: undefined }

/** For each scope in sight that has the page, the narrowest first. */
async function versionsByScope(
  call: Call,
  tables: Tables,
  name: string,
  knownAt: Instant,
): Promise<Versions[]> {
  const clearance = clearanceOf(call, { includePrivate: false })
  const request = { form: 'template', name, clearance, knownAt, limit: LIMITS.pageItems } as const
  const { memories, assessment } = await formedPage(call, tables, request)
  return [...groupBy(memories, (memory) => scopeKey(memory.scope)).values()]
    .sort((a, b) => depthOf(b[0].scope) - depthOf(a[0].scope))
    .map((all) => ({ all, current: all.find((one) => stands(assessment.statusOf(one).standing)) }))
}

/** Those that the caller reads. */
export async function versionsOf(
  call: Call,
  tables: Tables,
  name: string,
  knownAt: Instant,
): Promise<Versions> {
  const found = await versionsByScope(call, tables, name, knownAt)
  return found.find(({ current }) => current) ?? found[0] ?? NONE
}

/** Those that the caller changes, which are of exactly its scope. */
async function ownVersions(
  call: Call,
  tables: Tables,
  name: string,
  now: Instant,
): Promise<Versions> {
  const found = await versionsByScope(call, tables, name, now)
  return (
    found.find(({ all }) => scopeKey(all[0]?.scope ?? {}) === scopeKey(call.caller.scope)) ?? NONE
  )
}

export function templateIn({ id, text }: Memory): Template {
  try {
    return template.parse(JSON.parse(text))
  } catch {
    throw new AsknownError(
      'CORRUPT',
      `Memory ${id} was imported as a template, and is none. Erase it.`,
    )
  }
}

export function noPage(): AsknownError {
  return new AsknownError(
    'NOT_FOUND',
    'There is no such page in this scope. List the pages, or define it.',
  )
}

function toDefinition(memory: Memory, tenant: string): PageDefinition {
  return {
    id: memory.id,
    name: nameOf(memory),
    version: versionOf(memory),
    scope: { tenant, ...memory.scope },
    recordedAt: toIso(memory.recordedAt),
    template: templateIn(memory),
  }
}

export const definePage = operation({
  name: 'pages.define',
  summary: "Set a page's template, as its next version",
  permission: 'review',
  input: template.extend({ name: label }),
  output: definition,
  run: ({ name, ...given }, call) =>
    call.commit(async (tables, now) => {
      const text = canonical(given)
      // Taking a secret out could leave something that is no template.
      if ([text, name].some((one) => redactText(one, tables.state.secretPatterns) !== one))
        throw new AsknownError(
          'INVALID_INPUT',
          'The template seems to hold a secret. Take that out.',
        )
      await expectNoLoop(call, tables, [name], given, now)
      const { all, current } = await ownVersions(call, tables, name, now)
      if (current?.text === text) return toDefinition(current, call.caller.tenant)
      const draft = validate(memoryInput, {
        text,
        kind: 'document',
        metadata: { name },
        replaces: current?.id,
      })
      const form = { type: 'template', version: (all[0] ? versionOf(all[0]) : 0) + 1 } as const
      const [result] = await (await writing(call, [{ ...draft, form }], ALL_OR_NOTHING))(
        tables,
        now,
      )
      const [stored] = await tables.memories.byIds([result?.id ?? ''])
      return toDefinition(stored?.memory as Memory, call.caller.tenant)
    }),
})

async function expectNoLoop(
  call: Call,
  tables: Tables,
  path: readonly string[],
  { blocks }: Template,
  now: Instant,
): Promise<void> {
  for (const name of new Set(
    blocks.flatMap((block) => (block.type === 'page' ? block.name : [])),
  )) {
    if (path.includes(name) || path.length === LIMITS.pageDepth) {
      const limit = `A page cannot hold itself, and pages nest at most ${LIMITS.pageDepth} deep.`
      throw new AsknownError(
        'INVALID_INPUT',
        `blocks: they lead to ${JSON.stringify(name)}. ${limit}`,
      )
    }
    const { current } = await versionsOf(call, tables, name, now)
    if (current) await expectNoLoop(call, tables, [...path, name], templateIn(current), now)
  }
}

export const removePage = operation({
  name: 'pages.remove',
  summary: "Withdraw a page's template",
  permission: 'review',
  input: z.strictObject({ name: label }),
  output: definition,
  run: ({ name }, call) =>
    call.commit(async (tables, now) => {
      const { caller } = call
      const { current } = await ownVersions(call, tables, name, now)
      if (!current) throw noPage()
      call.access.expect('write', current)
      await addMarks(tables, [
        {
          type: 'withdraw',
          memory: current.id,
          actor: caller.actor,
          origin: authorityOf(caller),
          at: now,
        },
      ])
      call.record({ memories: [current.id], how: 'withdraw' })
      return toDefinition(current, caller.tenant)
    }),
})

const listInput = z.strictObject({
  /** Every version of this page, in place of the present one of each. */
  name: label.optional(),
  ...pageFields,
})
export type PageListOptions = z.input<typeof listInput>

export const listPages = operation({
  name: 'pages.list',
  summary: 'List the templates of pages',
  permission: 'read',
  input: listInput,
  output: pageOf(definition),
  run: ({ name, limit, cursor }, call) =>
    call.read(async (tables, now) => {
      const clearance = clearanceOf(call, { includePrivate: false })
      const request = {
        form: 'template',
        name,
        clearance,
        knownAt: now,
        limit,
        before: cursor,
      } as const
      const { memories, assessment, next } = await formedPage(call, tables, request)
      const shown = memories.filter(
        (one) => name !== undefined || stands(assessment.statusOf(one).standing),
      )
      call.record({ memories: shown.map(({ id }) => id) })
      return toPage(
        shown.map((one) => toDefinition(one, call.caller.tenant)),
        next,
      )
    }),
})
