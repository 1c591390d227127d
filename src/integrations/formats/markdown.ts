import { Lexer, type MarkedToken } from 'marked'
import type { SourceRecord } from './source.ts'

const FRONT_MATTER = /^\n*---\n(?=[\w-]+:)[\s\S]*?\n---(?=\n|$)/

interface Passage {
  line: number
  headings: string[]
  text: string
}

/**
 * A memory for each paragraph, list item, quotation or table, after the headings that it stands
 * under. Code stays with the paragraph before it, and a list item with what is nested in it.
 */
export async function* readMarkdown(lines: AsyncIterable<string>): AsyncGenerator<SourceRecord> {
  let document = ''
  for await (const line of lines) document += `${line.trimEnd()}\n`
  const body = document.replace(FRONT_MATTER, (matter) => matter.replace(/[^\n]/g, ''))
  for (const { line, headings, text } of passagesOf(body)) {
    const context = headings.length > 0 ? `${headings.join(' > ')}\n` : ''
    yield { line, input: { text: context + text } }
  }
}

function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = []
  const outline: string[] = []
  let line = 1
  let lead: Passage | undefined
  const add = (text: string, at: number, ...context: string[]): Passage => {
    const passage = {
      line: at,
      headings: [...outline, ...context].filter(Boolean),
      text: text.trim(),
    }
    if (passage.text !== '') passages.push(passage)
    return passage
  }

  // Only the blocks are wanted. Inline markup is kept as it was written.
  for (const token of new Lexer().blockTokens(markdown) as MarkedToken[]) {
    if (token.type === 'heading') {
      outline.length = token.depth
      outline[token.depth - 1] = token.text
    } else if (token.type === 'list') {
      // "Never do these:" is part of what each item says.
      const introduction = lead?.text.endsWith(':') ? passages.pop()?.text : undefined
      let itemLine = line
      for (const { raw, text, task, checked } of token.items) {
        const box = task && !/^\[[ x]\]/i.test(text) ? `[${checked ? 'x' : ' '}] ` : ''
        add(box + text, itemLine, introduction ?? '')
        itemLine += lineBreaks(raw)
      }
    } else if (token.type === 'code' && lead) {
      lead.text += `\n${token.raw.trimEnd()}`
    } else if (saysSomething(token)) {
      add(token.raw, line)
    }
    if (token.type !== 'space') lead = token.type === 'paragraph' ? passages.at(-1) : undefined
    line += lineBreaks(token.raw)
  }
  return passages
}

function saysSomething({ type, raw }: MarkedToken): boolean {
  const isComment = type === 'html' && /^<!--(?:(?!-->)[\s\S])*-->$/.test(raw.trim())
  return type !== 'space' && type !== 'hr' && !isComment
}

function lineBreaks(text: string): number {
  return text.split('\n').length - 1
}
