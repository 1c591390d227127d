import { unique, unlessEmpty } from '../../model/collections.ts'
import { unlessRefused } from '../../model/errors.ts'
import { wordsIn } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { bare, Fields } from './fields.ts'
import { titleOfFile } from './passage-entry.ts'
import type { UncheckedInput } from './source.ts'

/** Front matter fields that can give the date of a note or rule file. */

const DATES = ['date', 'created', 'date created', 'published', 'updated', 'modified']

/** The names that Cursor, Claude Code and Copilot use for a rule's file patterns. */
const GLOBS = ['globs', 'paths', 'applyTo']

/** Fields that are editor settings or are stored elsewhere, and so are left out of the text. */
const NOT_SAID = [...GLOBS, 'title', 'aliases', 'alias', 'alwaysApply', 'cssclasses', 'layout'].map(
  bare,
)

/** A line near the top of a note, also in bold or in a list. */
const DATE_LINE = /^(?:.*\n){0,8}?[-*_ ]*(?:date|created)[*_]*:[*_]* *(.+)/i

/** A comma inside braces is part of a glob. */
const SEPARATOR = /,(?![^{]*\})/

function listIn(matter: Fields, names: readonly string[], separator = SEPARATOR): string[] {
  const written = names
    .flatMap((name) => matter.list(name))
    .filter((one) => typeof one === 'string')
  const items = written
    .flatMap((one) => one.replace(/^\[(.*)\]$/, '$1').split(separator))
    .map((one) => one.trim().replace(/^["']|["']$/g, ''))
  return unique(items.filter(Boolean))
}

/** The note's title, unless its first heading already gives it, joined with its aliases. */
export function titleOf(
  matter: Fields,
  { file, heading }: { file: string; heading: string | undefined },
): string | undefined {
  const [stated] = matter.list('title').filter((one) => typeof one === 'string')
  const title = heading === undefined ? (stated ?? titleOfFile(file)) : undefined
  const names = unique([title ?? [], listIn(matter, ['aliases', 'alias'])].flat())
  return names.filter((name) => name !== heading).join(' / ') || undefined
}

export function labelsOf(matter: Fields): UncheckedInput {
  const tags = listIn(matter, ['tags', 'tag'], /,|\s(?=#)/).map((tag) => tag.replace(/^#/, ''))
  const globs = matter.is('alwaysApply') ? [] : listIn(matter, GLOBS)
  // As in .gitignore, a pattern with no folder applies in every folder.
  const anchors = globs.map((glob) =>
    /^[^/]*\*[^/]*$/.test(glob) && glob !== '**' ? `**/${glob}` : glob,
  )
  const isEverywhere = anchors.some((glob) => /^\*\*(?:\/\*)?$/.test(glob))
  return {
    tags: unlessEmpty(unique(tags.filter(Boolean)).slice(0, LIMITS.tags)),
    anchors: isEverywhere
      ? undefined
      : unlessEmpty(anchors.filter((glob) => !glob.startsWith('!'))),
  }
}

/** The text for a note that has only front matter. */
export function fieldsInWords({ values }: Fields): string {
  return Object.entries(values)
    .map(
      ([name, value]) =>
        [
          name,
          wordsIn(value as string)
            .filter(Boolean)
            .join(', '),
        ] as const,
    )
    .filter(([name, words]) => words !== '' && !NOT_SAID.includes(bare(name)))
    .map(([name, words]) => `${name}: ${words}`)
    .join('\n')
}

/** An ambiguous or future date is ignored. */
export async function dateIn(
  stated: string | undefined,
  matter: Fields,
  body: string,
): Promise<Date | undefined> {
  const written =
    stated ??
    DATES.map((name) => matter.list(name).join(' ')).find(Boolean) ??
    DATE_LINE.exec(body.trimStart())?.[1] ??
    ''
  const iso = /\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?/.exec(written)?.[0]
  const time = await unlessRefused(new Fields({ date: iso ?? written }).time('date'))
  return time !== undefined && time <= Date.now() ? new Date(time) : undefined
}
