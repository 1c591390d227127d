import {
  type ImportReport,
  type ScopeReport,
  WHOLE_FILE,
} from '../../../integrations/import/report.ts'
import { isWithin, type Scope } from '../../../model/scope.ts'
import { counted, describeScope, inline, memories, paragraph } from './describe.ts'

const MOST_SCOPES = 20
const MOST_SKIPPED = 10

export function describeProblem(problem: ImportReport['problems'][number]): string {
  const { file, message } = problem
  if (file === undefined)
    return `${'line' in problem ? `Line ${problem.line}` : `In ${inline(problem.record)}`}: ${message}`
  const place = 'line' in problem ? `line ${problem.line}` : problem.record
  return `${inline(place === WHOLE_FILE ? file : `${file}, ${place}`)}: ${message}`
}

/** `working` is the scope that a recall from the current folder would use. */
export function describeImport(report: ImportReport, working: Scope): string {
  const { stored, scopes, dryRun, redacted, failed, files, skipped } = report
  const line = (count: number, label: string, unit = memories(count), hint = ''): string | false =>
    count > 0 && `${label}: ${unit}.${hint && ` ${hint}`}`
  const records = (count: number): string => counted(count, 'record')
  const relations = (count: number): string => counted(count, 'relation')
  const format = report.format === 'export' ? "Asknown's own export" : report.format
  const from = files === 1 ? '' : ` from ${counted(files, 'file')}`
  const how = format === 'several' ? '' : `, read as ${format}`
  return paragraph(
    `${dryRun ? 'This would import' : 'Imported'} ${memories(stored)}${from}${how}.`,
    ...scopes.slice(0, MOST_SCOPES).map(describeTally),
    scopes.length > MOST_SCOPES && `  and ${scopes.length - MOST_SCOPES} more; --json lists all`,
    scopes.some(({ scope }) => !isWithin(working, scope)) &&
      'A recall from here does not see all of these scopes. Give it their flags, such as --user, or --within.',
    line(report.replaced, 'Edited, in place of an earlier version'),
    line(report.withdrawn, 'Withdrawn, because they are gone from the source'),
    line(
      report.spared,
      'Missing from the source, but not withdrawn because part of it failed to import',
    ),
    line(
      report.redated,
      'Recorded as known from now, since the store has later memories',
      undefined,
      'A new store keeps all times.',
    ),
    line(report.duplicates, 'Already there'),
    line(report.relations, 'Kept', relations(report.relations)),
    line(
      report.looseRelations,
      'Dropped, because a related memory is missing',
      relations(report.looseRelations),
    ),
    line(report.toReview, 'Put to review', undefined, 'See them with: asknown review'),
    line(report.erased, 'Skipped, because they were erased'),
    line(
      report.leftOut,
      'Left out, as deleted, quarantined or unapproved in the source',
      records(report.leftOut),
    ),
    line(
      report.outOfScope,
      'Skipped, because their scope is not the one that the flags give',
      records(report.outOfScope),
      'To move them there, add --across with that field.',
    ),
    skipped.length > 0 &&
      `Skipped, as not a note or document: ${skipped
        .slice(0, MOST_SKIPPED)
        .map((name) => inline(name))
        .join(', ')}${skipped.length > MOST_SKIPPED ? ' and more' : ''}.`,
    redacted.length > 0 && `Redacted: ${redacted.join(', ')}.`,
    line(failed, 'Not imported', records(failed), 'Fix the file and import it again.'),
    dryRun && 'Nothing was changed.',
  )
}

function describeTally({ scope, ref, stored, duplicates }: ScopeReport): string {
  const counts = `${stored.toLocaleString('en')} new of ${(stored + duplicates).toLocaleString('en')}`
  return `  ${describeScope(scope)}: ${counts}${ref && stored > 0 ? `, ref ${inline(ref)}` : ''}`
}
