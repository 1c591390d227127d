import type { Command } from 'commander'
import {
  apply,
  type Edit,
  type FileChange,
  preview,
} from '../../../integrations/hosts/connection/change.ts'
import { agrees } from '../flags/consent.ts'
import { inline } from '../output/describe.ts'
import { aside, warn } from '../output/output.ts'
import { globalFlags } from '../store/session.ts'

export interface ProposalFlags {
  yes?: boolean
  print?: boolean
}

const VERBS = { create: 'create', edit: 'edit', delete: 'delete the then empty' }
const DONE = { create: 'Created', edit: 'Edited', delete: 'Deleted' }

/**
 * Previews the edits, asks for confirmation, and applies them. An unusable file is reported and sets
 * exit code 1, but the other files are still edited. Returns undefined if the user declines.
 */
export async function propose(
  edits: readonly Edit[],
  { yes, print }: ProposalFlags,
  command: Command,
): Promise<FileChange[] | undefined> {
  const changes = edits.map(preview)
  changes.forEach(reportFailure)
  if (print || !changes.some(isChange)) return changes
  if (!yes || !globalFlags(command).json) aside(command, `${describeDiffs(changes)}\n`)
  if (!yes && !process.stdin.isTTY) {
    command.error('error: nothing was changed, since there is no terminal to ask in. Add --yes.')
  }
  if (!yes && !(await agrees('Make these changes?'))) return undefined
  for (const [at, edit] of edits.entries()) {
    const shown = changes[at]
    if (shown && isChange(shown)) changes[at] = reportFailure(await apply(edit))
  }
  return changes
}

export function isChange({ action }: FileChange): boolean {
  return action !== 'none'
}

export function describeDiffs(changes: readonly FileChange[]): string {
  return changes
    .flatMap((change) =>
      change.action === 'none' ? [] : `${heading(change, VERBS[change.action])}\n${change.diff}`,
    )
    .join('\n\n')
}

export function describeDone(changes: readonly FileChange[]): string[] {
  return changes.flatMap(({ action, file }) =>
    action === 'none' ? [] : `${DONE[action]} ${inline(file)}`,
  )
}

export function heading({ host, file, target }: FileChange, verb: string): string {
  const link = target ? `, a link to ${inline(target)}` : ''
  return `${host ?? 'project'}: ${verb} ${inline(file)}${link}`
}

export function reportFailure(change: FileChange): FileChange {
  if (change.error) {
    warn(`${heading(change, 'left alone')}. ${change.error}`)
    process.exitCode = 1
  }
  return change
}
