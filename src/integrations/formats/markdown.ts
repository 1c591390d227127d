import MarkdownIt from 'markdown-it'
import { unlessRefused } from '../../model/errors.ts'
import type { DecisionRecord } from './decision-record.ts'
import { decisionRecordIn } from './decision-record.ts'
import { Fields } from './fields.ts'
import { splitFrontMatter } from './front-matter.ts'
import type { SourceRecord } from './source.ts'

const DECISION_HEADING = /^(?:the )?decision(?: outcome)?:?$/i
const KIND_HEADING = /^(?:\w+ )?(goal|progress|constraint|gotcha|decision|preference)s?:?$/i
const LIST_MARKER = /^\s*(?:[-+*]|\d+[.)])\s?/

// Only the blocks are wanted. Inline markup and link definitions are kept as they were written.
const parser = new MarkdownIt({ html: true }).disable(['inline', 'reference'])

interface Block {
  type: 'heading' | 'paragraph' | 'item' | 'code' | 'other'
  line: number
  text: string
  /** Of a heading: 1 to 6. */
  depth: number
}

/**
 * A memory for each paragraph, list item, quotation or table, after the headings that it stands
 * under. Code stays with the paragraph before it, and a list item with what is nested in it.
 */
export async function* readMarkdown(lines: AsyncIterable<string>): AsyncGenerator<SourceRecord> {
  let document = ''
  for await (const line of lines) document += `${line}\n`
  const { matter, body } = splitFrontMatter(document)
  const record = decisionRecordIn(body, matter)
  const blocks = blocksOf(record?.body ?? body)
  const observedAt = await dateOf(record?.date ?? matter.list('date').join(' '))

  const outline: string[] = []
  let introduction = ''
  for (const [at, { type, line, text, depth }] of blocks.entries()) {
    const next = blocks[at + 1]
    if (type !== 'item') introduction = ''
    if (type === 'heading') outline.length = depth - 1
    const context = [...outline, introduction].filter(Boolean).join(' > ')

    if (type === 'heading' && next && (next.type !== 'heading' || next.depth > depth)) {
      // One with nothing under it is a statement of its own.
      outline.push(text)
    } else if (type === 'paragraph' && next?.type === 'item' && /^.{1,200}:$/s.test(text)) {
      // "Never do these:" is part of what each item says.
      introduction = text
    } else {
      const remark = record?.state === 'proposed' ? ' (only proposed)' : ''
      const kind = record ? kindInRecord(outline, record) : kindUnder(outline)
      yield {
        at: line,
        input: { text: context ? `${context}${remark}\n${text}` : text, ...kind, observedAt },
        hasEnded: record?.state === 'ended',
      }
    }
  }
}

/** A heading such as "Gotchas" or "Design decisions" tells the kind of what is under it. */
function kindUnder(outline: readonly string[]): { kind?: string } {
  const kind = outline.flatMap((heading) => KIND_HEADING.exec(heading)?.[1] ?? []).at(-1)
  return kind ? { kind: kind.toLowerCase() } : {}
}

/** The context of a decision, and the options that lost, are not themselves decided. */
function kindInRecord(outline: readonly string[], { state }: DecisionRecord): { kind?: string } {
  const isDecision =
    DECISION_HEADING.test(outline.findLast(Boolean) ?? '') || outline.filter(Boolean).length < 2
  return isDecision && state !== 'proposed' ? { kind: 'decision' } : {}
}

/** A date that cannot be read for sure, or is still to come, is left out. */
async function dateOf(written: string): Promise<Date | undefined> {
  const iso = /\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?/.exec(written)?.[0]
  const time = await unlessRefused(new Fields({ date: iso ?? written }).time('date'))
  return time !== undefined && time <= Date.now() ? new Date(time) : undefined
}

function blocksOf(markdown: string): Block[] {
  const lines = markdown.split('\n')
  const tokens = parser.parse(markdown, {})
  const blocks: Block[] = []
  tokens.forEach(({ type: token, level, map, tag }, at) => {
    const type = TYPES[token]
    if (!map || !type || level !== (type === 'item' ? 1 : 0)) return
    const source = lines.slice(...map)
    const written =
      type === 'heading'
        ? tokens[at + 1]?.content
        : type === 'item'
          ? withoutMarker(source)
          : source.join('\n')
    const text = written?.trim() ?? ''
    const last = blocks.at(-1)
    if (text === '' || (text.startsWith('<!--') && text.indexOf('-->') === text.length - 3)) return
    if (type === 'code' && last?.type === 'paragraph') last.text += `\n${text}`
    else blocks.push({ type, line: map[0] + 1, text, depth: Number(tag.slice(1)) })
  })
  return blocks
}

const TYPES: Readonly<Record<string, Block['type']>> = {
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  list_item_open: 'item',
  fence: 'code',
  code_block: 'code',
  blockquote_open: 'other',
  table_open: 'other',
  html_block: 'other',
}

function withoutMarker([first = '', ...rest]: readonly string[]): string {
  const [marker = ''] = LIST_MARKER.exec(first) ?? []
  const indent = new RegExp(`^ {0,${marker.length}}`)
  return [first.slice(marker.length), ...rest.map((line) => line.replace(indent, ''))].join('\n')
}
