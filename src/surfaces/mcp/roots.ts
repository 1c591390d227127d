import { fileURLToPath } from 'node:url'
import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { rootAround } from '../../integrations/git/git.ts'

const MILLISECONDS_TO_ANSWER = 5000

/**
 * The client's working folder: its first root inside a repository, or else its first root. Roots can change, so each
 * call asks. In protocol revision 2026-07-28 the server asks by returning a result, and the client repeats the call.
 */
export async function rootOf({
  mcpReq,
}: ServerContext): Promise<string | undefined | InputRequiredResult> {
  const roots = inputRequired.listRoots()
  if (mcpReq.envelope && !mcpReq.inputResponses) return inputRequired({ inputRequests: { roots } })
  const options = { timeout: MILLISECONDS_TO_ANSWER, signal: mcpReq.signal }
  const responses = mcpReq.envelope
    ? mcpReq.inputResponses
    : { roots: await mcpReq.send(roots, options).catch(() => ({})) }
  const answer = inputResponse(responses, 'roots')
  const folders = (answer.kind === 'roots' ? answer.roots : []).flatMap(({ uri }) => folderOf(uri))
  return folders.find(rootAround) ?? folders[0]
}

function folderOf(uri: string): string[] {
  try {
    return [fileURLToPath(uri)]
  } catch {
    // The URI is on another machine, or is not a file URI.
    return []
  }
}
