import type { MemoryToolHandlers } from '@anthropic-ai/sdk/helpers/beta/memory'
import pLimit from 'p-limit'
import * as z from 'zod'
import { unique } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import { validate } from '../../../model/validation.ts'
import {
  AdapterLink,
  type AdapterOptions,
  type AdapterStep,
  type MemorySource,
  OUTAGE,
} from '../link.ts'
import { type RemovalOptions, removalIn } from '../removal.ts'
import { inserted, listing, numbered, replaced } from './editing.ts'
import { confined, type File, Files, ROOT } from './files.ts'

export interface MemoryHandlersOptions extends AdapterOptions, RemovalOptions {}

const path = z.string().transform(confined)

/** The SDK passes on what the model wrote, unchecked. */
const COMMANDS = {
  view: z.object({ path, view_range: z.array(z.int()).length(2).nullish() }),
  create: z.object({ path, file_text: z.string() }),
  str_replace: z.object({ path, old_str: z.string(), new_str: z.string().default('') }),
  insert: z.object({ path, insert_line: z.int(), insert_text: z.string() }),
  delete: z.object({ path }),
  rename: z.object({ old_path: path, new_path: path }),
}

/**
 * Handlers for Claude's memory tool. They are cheap, and the SDK gives them no context, so make
 * them for each request.
 *
 * @example
 * client.beta.messages.toolRunner({ ...rest, tools: [betaMemoryTool(memoryHandlers(memoryOf(user)))] })
 */
export function memoryHandlers(
  memory: MemorySource<void>,
  options: MemoryHandlersOptions = {},
): MemoryToolHandlers {
  const link = new AdapterLink(memory, options)
  const removal = removalIn(options)
  // The SDK runs one reply's tool calls concurrently, but a later call may depend on an earlier one.
  const inTurn = pLimit(1)

  const handler =
    <Schema extends z.ZodType>(
      step: AdapterStep,
      schema: Schema,
      work: (files: Files, command: z.output<Schema>) => Promise<string>,
    ) =>
    (given: unknown): Promise<string> =>
      inTurn(async () => {
        const command = validate(schema, given)
        const reply = await link.use(step, undefined, (handle) => work(new Files(handle), command))
        if (reply !== undefined) return reply
        throw new AsknownError('UNAVAILABLE', OUTAGE)
      })

  return {
    view: handler('read', COMMANDS.view, async (files, { path, view_range }) => {
      const found = await files.at(path)
      const file = found.find((one) => one.path === path)
      return file
        ? `${path}, with line numbers:\n${numbered(file.content, view_range ?? [])}`
        : `${path}, two levels deep:\n${listing(path, found)}`
    }),

    create: handler('write', COMMANDS.create, async (files, { path, file_text }) => {
      await files.expectFree(path)
      return save(files, { path, content: file_text })
    }),

    str_replace: handler('write', COMMANDS.str_replace, async (files, { path, old_str, new_str }) =>
      save(files, { path, content: replaced(await files.read(path), old_str, new_str) }),
    ),

    insert: handler('write', COMMANDS.insert, async (files, { path, insert_line, insert_text }) =>
      save(files, { path, content: inserted(await files.read(path), insert_line, insert_text) }),
    ),

    delete: handler('write', COMMANDS.delete, async (files, { path }) => {
      if (path === ROOT) throw new AsknownError('FORBIDDEN', `${ROOT} itself cannot be deleted.`)
      await files.delete(await files.at(path), removal)
      return `Deleted ${path}.`
    }),

    rename: handler('write', COMMANDS.rename, async (files, { old_path: from, new_path: to }) => {
      if (`${to}/`.startsWith(`${from}/`))
        throw new AsknownError('INVALID_INPUT', `${from} cannot be moved into itself.`)
      const moved = await files.at(from)
      await files.expectFree(to)
      // The copies come first, so that a failure between the two loses nothing.
      await files.write(moved.map((one) => ({ ...one, path: to + one.path.slice(from.length) })))
      await files.delete(moved, removal)
      return `Renamed ${from} to ${to}.`
    }),
  }
}

async function save(files: Files, file: File): Promise<string> {
  const redacted = unique(await files.write([file]))
  const note = redacted.length > 0 ? ` Secrets were redacted: ${redacted.join(', ')}.` : ''
  return `Saved ${file.path}.${note}`
}
