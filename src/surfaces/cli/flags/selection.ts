import type { Command } from 'commander'
import type { Selection } from '../../../core/govern/erasure/selection.ts'
import { givenScope } from '../store/session.ts'

/** The given ids or, with `--all`, the scope from explicit flags. The default project never counts. */
export function selectionOf(ids: string[], all: boolean | undefined, command: Command): Selection {
  if (ids.length > 0 === Boolean(all)) command.error('error: give either ids or --all.')
  if (!all) return { ids }
  const scope = givenScope(command)
  if (Object.keys(scope).length === 0) {
    command.error('error: --all needs --user, --project, --agent, --session or --tenant.')
  }
  return { scope }
}
