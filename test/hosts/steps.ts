import { resolve } from 'node:path'

/** The call, `{ name, input }`, by which a host with these tools takes a step. */
export function toolCallFor(step, tools, repo) {
  if (step.read) return tools.read(resolve(repo, step.read), repo)
  if (step.shell) return tools.shell(step.shell)
  if (step.edit) return tools.edit(resolve(repo, step.edit), step, repo)
  if (step.mcp) return tools.mcp(step.mcp, step.arguments ?? {})
  if (step.tool) return { name: step.tool, namespace: step.namespace, input: step.arguments ?? {} }
  throw new Error(`Not a step: ${JSON.stringify(step)}`)
}
