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

/** What these give back is the agent's own writing, or memories. */
const OWN_TOOLS = /asknown|todo|^(?:Task(?:Create|Update)|update_plan)$/i

/** In characters, and pieces. */
const SHORTEST_ECHO = 20
const MOST_ECHOES = 200

const READING_TOOLS = /^(?:read|read_file|grep|grep_search|glob)$/i
const DEPENDENCY = /(?:^|[\\/])(?:node_modules|site-packages|vendor)[\\/]/

/** Fewer words could not be told from chance. */
const FEWEST_WORDS = 4

/** Has the store recognise what a tool has brought in from outside the project. Only a fingerprint leaves this process. */
export async function noticeResult(event: HookEvent, client: HookClient): Promise<void> {
  const { tool_name: tool = '' } = event
  if (OWN_TOOLS.test(tool) || EDITS.test(tool) || readsProjectFile(event, client)) return
  // A result often gives back the command, the query or the text that the agent sent.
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

/** Every string in a value of JSON. Hosts and tools each give a result a shape of their own. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}
