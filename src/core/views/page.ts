import * as z from 'zod'
import { keyBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Filter } from '../../model/memory/filter.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { weaker } from '../../model/origin.ts'
import { DAY } from '../../model/time.ts'
import type { BlockTemplate } from '../../model/views/template.ts'
import { type Content, type DraftBlock, type Line, view } from '../../model/views/view.ts'
import { operation } from '../gate/operation.ts'
import { nameOf, versionOf } from '../read/formed.ts'
import { deliver, viewOptions } from './deliver.ts'
import type { Inputs } from './inputs.ts'
import { personaOf } from './persona.ts'
import { profileOf } from './profile.ts'
import { noPage, templateIn, versionsOf } from './templates.ts'
import { topicsOf } from './topics.ts'

/** The most blocks in a page, including those of nested pages. */
const MOST_BLOCKS = 200

const input = viewOptions.extend({
  name: label,
  /** Default: the version in force at `knownAt`, or else the first. */
  templateVersion: z.int().positive().optional(),
})
export type PageViewOptions = Omit<z.input<typeof input>, 'name'>

export const getPage = operation({
  name: 'pages.get',
  summary: 'Read a page',
  args: ['name', '...'],
  permission: 'read',
  input,
  output: view,
  run: ({ name, templateVersion: version, ...request }, call) =>
    deliver(call, request, async (inputs) => {
      const builder = new PageBuilder(inputs)
      const memory = await builder.templateOf(name, version)
      if (memory) return builder.build(memory, [])
      if (version === undefined) throw noPage()
      throw new AsknownError(
        'NOT_FOUND',
        `templateVersion: the page has no version ${version}. List its versions.`,
      )
    }),
})

class PageBuilder {
  readonly #inputs: Inputs
  #blocks = 0

  constructor(inputs: Inputs) {
    this.#inputs = inputs
  }

  /** For a time before the page was defined, returns its first version. */
  async templateOf(name: string, version?: number): Promise<Memory | undefined> {
    const { call, tables, terms } = this.#inputs
    const then = version ? undefined : await versionsOf(call, tables, name, terms.moment.knownAt)
    if (then?.all.length) return then.current
    const { all } = await versionsOf(call, tables, name, call.now)
    return version ? all.find((one) => versionOf(one) === version) : all.at(-1)
  }

  /** `path` has the names of the enclosing pages. */
  async build(memory: Memory, path: readonly string[]): Promise<Content> {
    const name = nameOf(memory)
    const { title = name, blocks: declared } = templateIn(memory)
    this.#inputs.uncited.add(memory.id)
    const blocks: DraftBlock[] = []
    for (const block of declared) {
      const isTooMany = ++this.#blocks > MOST_BLOCKS && path.length > 0
      this.#inputs.truncated ||= isTooMany
      const lines = isTooMany ? [] : await this.#linesOf(block, [...path, name])
      blocks.push({ id: block.id, title: block.title ?? block.id, lines })
    }
    return { title, templateVersion: versionOf(memory), blocks }
  }

  async #linesOf(block: BlockTemplate, path: readonly string[]): Promise<Line[]> {
    const inputs = this.#inputs
    switch (block.type) {
      case 'recall':
        return (await inputs.matching(block.query, this.#filterOf(block), block.limit)).map((one) =>
          inputs.lineOf(one),
        )
      case 'list':
        return (await inputs.newest(this.#filterOf(block), block.limit)).map((one) =>
          inputs.lineOf(one),
        )
      case 'facts': {
        const { keys, subject = defaultSubject(inputs.call.caller.scope) } = block
        return inputs.factLines(await inputs.recordsOf(subject, keys))
      }
      case 'profile':
        return linesIn(await profileOf(inputs, block))
      case 'persona':
        return linesIn(await personaOf(inputs, block.subject))
      case 'topics':
        return (await topicsOf(inputs, block)).blocks.map(summaryOf)
      case 'page': {
        // A narrower scope's page of the same name can create a loop that `pages.define` could not detect.
        const isLoop = path.includes(block.name) || path.length === LIMITS.pageDepth
        const inner = isLoop ? undefined : await this.templateOf(block.name)
        if (!inner) inputs.degraded.add(`page:${block.name}`)
        return inner ? linesIn(await this.build(inner, path)) : []
      }
    }
  }

  #filterOf({ days, ...filter }: Filter & { days?: number | undefined }): Filter {
    return { ...filter, since: days && this.#inputs.terms.moment.validAt - days * DAY }
  }
}

function linesIn({ blocks }: Content): Line[] {
  const lines = blocks.flatMap((block) => block.lines).filter(({ label }) => label !== 'proposed')
  return [...keyBy(lines, ({ id }) => id).values()]
}

function summaryOf({ id, title, size, lines }: DraftBlock): Line {
  return {
    id,
    text: `${title} (${size} memories)`,
    cites: lines.flatMap(({ cites }) => cites),
    origin: lines.map(({ origin }) => origin).reduce(weaker, 'agent'),
  }
}
