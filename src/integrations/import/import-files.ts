import * as z from 'zod'
import type { Store } from '../../core/store.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { KINDS } from '../../model/memory/memory.ts'
import { tags } from '../../model/memory/memory-input.ts'
import { ORIGINS } from '../../model/origin.ts'
import { SCOPE_FIELDS, scope, scopeField } from '../../model/scope.ts'
import { filled, listOf, prose, validate } from '../../model/validation.ts'
import { FORMAT_NAMES } from '../formats/format-names.ts'
import type { ImportProgress } from './import-paths.ts'
import type { ImportReport } from './report.ts'

const options = z.strictObject({
  /** Who imports. A later import follows changes only under the same actor. Default: `import`. */
  actor: label.default('import'),
  /** The target scope. It fills in the fields that a record's scope lacks. Records with a conflicting scope are skipped. */
  scope: scope.default({}),
  /** A folder in the git checkout that rules are anchored in. */
  checkout: filled(z.string()).optional(),
  /** Default: by each file's content. */
  format: z.enum(FORMAT_NAMES).optional(),
  /** What to call the source, if it is one file. Default: its path. */
  ref: filled(prose(LIMITS.valueBytes)).optional(),
  dryRun: z.boolean().default(false),
  /** The scope fields to ignore in the source's records. */
  across: listOf(scopeField, SCOPE_FIELDS.length).default([]),
  /** These four are defaults, for records that do not set them. */
  kind: z.enum(KINDS).optional(),
  origin: z.enum(ORIGINS).optional(),
  tags: tags.optional(),
  private: z.boolean().optional(),
  onProgress: z
    .custom<(progress: ImportProgress) => void>((given) => typeof given === 'function')
    .optional(),
})
export type ImportFilesOptions = z.input<typeof options>

const request = z.object({ paths: z.array(filled(z.string())).min(1) })

/**
 * Imports files, folders and globs, as `asknown import` does. Doing it again brings in only what has changed.
 *
 * @example
 * const { stored, problems } = await importFiles(store, ['handbook.pdf', 'docs/adr'])
 */
export async function importFiles(
  store: Store,
  paths: string | readonly string[],
  given: ImportFilesOptions = {},
): Promise<ImportReport> {
  const { actor, scope, checkout, format, ref, dryRun, across, onProgress, ...defaults } = validate(
    options,
    given,
  )
  const { importPaths } = await import('./import-paths.ts')
  return importPaths(validate(request, { paths: [paths].flat() }).paths, {
    ...{ actor, format, ref, dryRun, defaults, onProgress },
    as: (identity) => store.as({ ...identity, checkout, role: 'owner' }),
    placement: { given: scope, working: scope, across },
  })
}
