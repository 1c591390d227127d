import { isAbsolute } from 'node:path'
import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { labelOf } from '../../../integrations/import/label.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Identity } from '../../../model/identity.ts'
import { LIMITS } from '../../../model/limits.ts'
import { itemsOf } from '../../../model/page.ts'
import type { Scope } from '../../../model/scope.ts'
import { inline } from '../output/describe.ts'
import { givenScope, workingScope } from '../store/session.ts'

/** The memories with a `ref` within a scope. */
export interface ImportedSource {
  ref: string
  scope: Scope
}

type As = (identity: Partial<Identity>) => Handle

/**
 * Resolves the argument of `forget --ref`. A file has up to two labels: its absolute path and, in its
 * own project, its path from the root. Any other value is used literally. Such a value could name a
 * file in any project, so it matches other projects' memories only with `--all` or `--project`.
 */
export async function sourcesMeant(
  typed: string,
  { as, command, everywhere }: { as: As; command: Command; everywhere: boolean },
): Promise<ImportedSource[]> {
  const given = givenScope(command)
  const hasAny = async ({ ref, scope }: ImportedSource): Promise<boolean> =>
    (await as({ scope }).forget({ ref, dryRun: true })).erased > 0
  const asTyped = { ref: typed, scope: given }
  if (typed.trim() === '' || (everywhere && (await hasAny(asTyped)))) return [asTyped]

  const working = workingScope(command, 'read')
  const { anywhere, local } = labelOf(typed)
  const ofFile = [{ ref: anywhere, scope: given }]
  if (local && local.project === working.project) ofFile.push({ ref: local.path, scope: working })
  const found: ImportedSource[] = []
  for (const source of ofFile) if (await hasAny(source)) found.push(source)
  if (found.length > 0) return found

  if (given.project !== undefined || isAbsolute(typed)) return [asTyped]
  const other = await otherProjectWith(as({ scope: given }), typed, working.project)
  if (other === undefined) return [asTyped]
  const here = { ref: typed, scope: working }
  if (working.project !== undefined && (await hasAny(here))) return [here]
  throw new AsknownError(
    'INVALID_INPUT',
    `--ref: the project ${inline(other)} has memories with it, so nothing was erased. ` +
      'Give --project to erase them in one project, or --all for every project.',
  )
}

async function otherProjectWith(
  memory: Handle,
  ref: string,
  own: string | undefined,
): Promise<string | undefined> {
  const all = itemsOf((page) => memory.list({ ref, ...page, limit: LIMITS.pageItems }))
  for await (const { scope } of all) if ((scope.project ?? own) !== own) return scope.project
  return undefined
}
