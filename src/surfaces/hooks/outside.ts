import { relative, resolve } from 'node:path'
import { notice } from '../../core/copies/notice.ts'
import { checkoutAround } from '../../integrations/git/checkout.ts'
import { isInside } from '../../integrations/machine/path-within.ts'
import { EDITS } from '../../integrations/transcripts/tool-calls.ts'
import { fingerprintOf } from '../../model/copies/fingerprint.ts'
import { withoutFrames } from '../../model/prompt/frame-marks.ts'
import { type HookClient, visit } from './client.ts'
import type { HookEvent } from './event.ts'
import { filesTouchedBy, onlyPrintsFiles } from './touched.ts'

/** These tools return only the agent's own text, or memories. */
const OWN_TOOLS = /asknown|todo|^(?:Task(?:Create|Update)|update_plan)$/i

/** The shortest piece of a tool's input that is removed from its result, in characters, and the most such pieces. */
const SHORTEST_ECHO = 20
const MOST_ECHOES = 200

const READING_TOOLS = /^(?:read|read_file|grep|grep_search|glob)$/i
const DEPENDENCY = /(?:^|[\\/])(?:node_modules|site-packages|vendor)[\\/]/

/** A shorter fingerprint would match by chance. */
const FEWEST_WORDS = 4

/**
 * Registers a tool result from outside the project, so that the store recognises copies of it. Only a
 * fingerprint leaves this process.
 */
export async function noticeResult(event: HookEvent, client: HookClient): Promise<void> {
  const { tool_name: tool = '' } = event
  if (OWN_TOOLS.test(tool) || EDITS.test(tool) || readsProjectFile(event, client)) return
  // A result often echoes the command, query or text that the agent sent, so remove those.
  const sent = textsIn(event.tool_input)
    .flatMap((text) => text.split(/["'\n]/))
    .filter((piece) => piece.length >= SHORTEST_ECHO)
    .slice(0, MOST_ECHOES)
  const result = textsIn(event.tool_response).map(withoutFrames).join('\n')
  const fingerprint = fingerprintOf(sent.reduce((rest, own) => rest.replaceAll(own, '\n'), result))
  if (fingerprint.length >= FEWEST_WORDS) await visit(client, notice, { texts: [{ fingerprint }] })
}

function readsProjectFile(event: HookEvent, { identity }: HookClient): boolean {
  if (!READING_TOOLS.test(event.tool_name ?? '') && !onlyPrintsFiles(event)) return false
  const folder = identity.checkout ?? '.'
  return filesTouchedBy(event).every((file) => {
    const path = relative(folder, file)
    return (
      !DEPENDENCY.test(path) &&
      (isInside(resolve(file), folder) || checkoutAround(folder)?.locate(file) !== undefined)
    )
  })
}

/** Every string in a JSON value. The shape of a result differs by host and tool. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}
