import { type DocumentBlock, Passages } from './blocks.ts'
import { type DecisionRecord, decisionsIn, type RecordFromLine } from './decision-record.ts'
import { FILE_LIMITS, tooLarge } from './file-limits.ts'
import { splitFrontMatter } from './front-matter.ts'
import { blocksOfMarkdown } from './markdown-blocks.ts'
import { dateIn, fieldsInWords, labelsOf, titleOf } from './note-fields.ts'
import { entryOf } from './passage-entry.ts'
import type { SourceRecord } from './source.ts'
import type { SourceFile } from './source-file.ts'

const DECISION_HEADING = /^(?:the )?decision(?: outcome)?:?$/i
const KIND_HEADING = /^(?:\w+ )?(goal|progress|constraint|gotcha|decision|preference)s?:?$/i

/** An `@file` line, with which a host's instruction file includes another file. */
const INCLUDE = /^@(\S+\.(?:mdc?|markdown|txt))$/i

/** Yields a memory for each paragraph, list item, numbered list, quotation or table, prefixed with its headings. */
export async function* readMarkdown(
  lines: AsyncIterable<string>,
  file: SourceFile,
): AsyncGenerator<SourceRecord> {
  let document = ''
  for await (const line of lines) {
    document += `${line}\n`
    if (document.length > FILE_LIMITS.markupBytes)
      throw tooLarge('The file has', FILE_LIMITS.markupBytes)
  }
  const { matter, body } = splitFrontMatter(document)
  const decisions = decisionsIn(body, matter)
  const blocks: DocumentBlock[] = []
  for (const block of blocksOfMarkdown(decisions.body)) {
    const [own, included] = withoutIncludes(block)
    for (const include of included) yield { at: block.line ?? 1, include }
    if (own.text !== '') blocks.push(own)
  }
  const heading = blocks[0]?.depth === 1 ? blocks[0].text : undefined
  const title = titleOf(matter, { file: file.name, heading })
  if (blocks.length === 0 && Object.keys(matter.values).length > 0)
    blocks.push({ type: 'other', line: 1, text: fieldsInWords(matter) || (title ?? '') })

  const labels = labelsOf(matter)
  const dates = new Map<RecordFromLine | undefined, Date | undefined>()
  for (const one of decisions.entries)
    dates.set(one, await dateIn(one.record?.date, matter, decisions.entries.length > 1 ? '' : body))
  const passages = [...new Passages().of(blocks.filter(({ text }) => text !== ''))]
  for (const [at, passage] of passages.entries()) {
    file.progress = at / passages.length
    const decision = decisions.entries.findLast(({ line }) => line <= (passage.line ?? 1))
    const { record, depth = 1 } = decision ?? {}
    const kind = record
      ? kindInRecord(passage.outline.slice(depth > 1 && heading ? 1 : 0), record)
      : kindUnder(passage.outline)
    const remark = record?.state === 'proposed' ? ' (only proposed)' : ''
    const setting = { title: title === passage.text ? undefined : title, remark }
    yield {
      ...entryOf(passage, setting, { ...labels, ...kind, observedAt: dates.get(decision) }),
      hasEnded: record?.state === 'ended',
    }
  }
}

function withoutIncludes(block: DocumentBlock): [DocumentBlock, string[]] {
  if (block.type !== 'paragraph' && block.type !== 'item') return [block, []]
  const lines = block.text.split('\n')
  const text = lines.filter((line) => !INCLUDE.test(line)).join('\n')
  return [{ ...block, text }, lines.flatMap((line) => INCLUDE.exec(line)?.[1] ?? [])]
}

/** A heading such as "Gotchas" or "Design decisions" tells the kind of what is under it. */
function kindUnder(outline: readonly string[]): { kind?: string } {
  const kind = outline.flatMap((heading) => KIND_HEADING.exec(heading)?.[1] ?? []).at(-1)
  return kind ? { kind: kind.toLowerCase() } : {}
}

/** Only the decision itself gets the kind `decision`, not its context or the rejected options. */
function kindInRecord(outline: readonly string[], { state }: DecisionRecord): { kind?: string } {
  const isDecision = DECISION_HEADING.test(outline.at(-1) ?? '') || outline.length < 2
  return isDecision && state !== 'proposed' ? { kind: 'decision' } : {}
}
