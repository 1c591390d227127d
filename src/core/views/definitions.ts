import * as z from 'zod'
import { idsOf, unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { canonical, label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { scope } from '../../model/scope.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { stands } from '../../model/standing/standing.ts'
import { type Instant, isoTime, toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import { type Template, template } from '../../model/views/template.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { clearanceOf } from '../lookup/lookup.ts'
import { addMarks } from '../marks/marking.ts'
import { signed } from '../marks/signed.ts'
import { formedPage, nameOf, versionOf } from '../read/formed.ts'
import { ALL_OR_NOTHING, writeIn } from '../write/write.ts'
import { noPage, ownVersions, templateIn, versionsOf } from './templates.ts'

const definition = z.object({
  /** The id of the memory that stores the template. */
  id: z.string(),
  name: z.string(),
  version: z.int(),
  scope,
  recordedAt: isoTime,
  template: z.custom<Template>(),
})

/** One version of a page's template. */
export type PageDefinition = z.output<typeof definition>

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
  args: ['name', '...'],
  permission: 'review',
  input: template.extend({ name: label }),
  output: definition,
  run: ({ name, ...given }, call) =>
    call.commit(async (tables, now) => {
      const text = canonical(given)
      // Redacting a secret could leave an invalid template, so refuse it instead.
      if ([text, name].some((one) => redactText(one, tables.state.secretPatterns) !== one))
        throw new AsknownError(
          'INVALID_INPUT',
          'The template seems to contain a secret. Remove it.',
        )
      await expectNoLoop(call, tables, { name, ...given }, now)
      const { all, current } = await ownVersions(call, tables, name, now)
      if (current?.text === text) return toDefinition(current, call.caller.tenant)
      const draft = validate(memoryInput, {
        text,
        kind: 'document',
        metadata: { name },
        replaces: current?.id,
      })
      const form = { type: 'template', version: (all[0] ? versionOf(all[0]) : 0) + 1 } as const
      const [result] = await writeIn(call, tables, [{ ...draft, form }], ALL_OR_NOTHING)
      const [stored] = await tables.memories.byIds([result?.id ?? ''])
      return toDefinition(stored?.memory as Memory, call.caller.tenant)
    }),
})

/** Throws if the page would contain itself or nest too deeply. Checks the nested pages level by level. */
async function expectNoLoop(
  call: Call,
  tables: Tables,
  { name, ...outermost }: Template & { name: string },
  now: Instant,
): Promise<void> {
  let templates = [outermost]
  for (let depth = 1; templates.length > 0; depth++) {
    const blocks = templates.flatMap((one) => one.blocks)
    const names = unique(blocks.flatMap((block) => (block.type === 'page' ? block.name : [])))
    if (names.includes(name) || (names.length > 0 && depth === LIMITS.pageDepth)) {
      const limit = `pages nest at most ${LIMITS.pageDepth} deep`
      throw new AsknownError('INVALID_INPUT', `blocks: a page cannot hold itself, and ${limit}.`)
    }
    templates = []
    for (const inner of names) {
      const { current } = await versionsOf(call, tables, inner, now)
      if (current) templates.push(templateIn(current))
    }
  }
}

export const removePage = operation({
  name: 'pages.remove',
  summary: "Withdraw a page's template",
  args: ['name'],
  permission: 'review',
  input: z.strictObject({ name: label }),
  output: definition,
  run: ({ name }, call) =>
    call.commit(async (tables, now) => {
      const { caller } = call
      const { current } = await ownVersions(call, tables, name, now)
      if (!current) throw noPage()
      call.access.expect('write', current)
      await addMarks(tables, [{ ...signed(call, now), type: 'withdraw', memory: current.id }])
      call.record({ memories: [current.id], how: 'withdraw' })
      return toDefinition(current, caller.tenant)
    }),
})

const listInput = z.strictObject({
  /** List every version of this page, instead of the current version of each page. */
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
      call.record({ memories: idsOf(shown) })
      return toPage(
        shown.map((one) => toDefinition(one, call.caller.tenant)),
        next,
      )
    }),
})
