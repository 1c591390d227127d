import MarkdownIt from 'markdown-it'
import { type DocumentBlock, MINOR, tableInParts } from './blocks.ts'

const LIST_MARKER = /^\s*(?:[-+*]|\d+[.)])\s?/
const BOLD_QUESTION = /^(\*\*|__)([^\n]{1,300}[?？])\1$/

const TYPES: Readonly<Record<string, DocumentBlock['type']>> = {
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  list_item_open: 'item',
  fence: 'code',
  code_block: 'code',
  blockquote_open: 'other',
  table_open: 'other',
  html_block: 'other',
}

/** Text pasted from a web page has no-break spaces, after which CommonMark sees no list item or heading. */
const MARKER_BEFORE_HARD_SPACE = /^( {0,12}(?:[-*+]|#{1,6}|\d{1,9}[.)]))\u00a0/gm

// Only the blocks are wanted. Inline markup and link definitions are kept as they were written.
const parser = new MarkdownIt({ html: true }).disable(['inline', 'reference'])

/** The top-level blocks. A list item includes its nested content. */
export function blocksOfMarkdown(written: string): DocumentBlock[] {
  const markdown = written.replace(MARKER_BEFORE_HARD_SPACE, '$1 ')
  const lines = markdown.split('\n')
  const tokens = parser.parse(markdown, {})
  /** The number of the next step, as it is rendered. */
  let number: number | undefined
  return tokens.flatMap((token, at): DocumentBlock | DocumentBlock[] => {
    const { level, map, tag } = token
    if (level === 0 && token.type.endsWith('_list_open'))
      number = tag === 'ol' ? Number(token.attrGet('start') ?? 1) : undefined
    const type = TYPES[token.type]
    if (!map || !type || level !== (type === 'item' ? 1 : 0)) return []
    const [source, line] = [lines.slice(...map), map[0] + 1]
    if (tag === 'table')
      return source.length < 3
        ? []
        : tableInParts(source.slice(0, 2).join('\n').trim(), source.slice(2)).map((text) => ({
            type,
            line,
            text,
          }))
    const written =
      type === 'heading'
        ? tokens[at + 1]?.content
        : type === 'item'
          ? withoutMarker(source)
          : source.join('\n')
    const text = written?.trim() ?? ''
    if (text === '' || (text.startsWith('<!--') && text.indexOf('-->') === text.length - 3))
      return []
    if (type === 'item' && number !== undefined)
      return { type: 'step', line, text: `${number++}. ${text.replace(/\n(?=.)/g, '\n   ')}` }
    const question = type === 'paragraph' ? BOLD_QUESTION.exec(text)?.[2] : undefined
    if (question) return { type: 'heading', line, text: question, depth: MINOR }
    return { type, line, text, ...(type === 'heading' && { depth: Number(tag.slice(1)) }) }
  })
}

function withoutMarker([first = '', ...rest]: readonly string[]): string {
  const [marker = ''] = LIST_MARKER.exec(first) ?? []
  const indent = new RegExp(`^ {0,${marker.length}}`)
  return [first.slice(marker.length), ...rest.map((line) => line.replace(indent, ''))].join('\n')
}
