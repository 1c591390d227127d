import { blockOfProse, type DocumentBlock, Passages } from './blocks.ts'
import { entryOf, titleOfFile } from './passage-entry.ts'
import type { SourceRecord } from './source.ts'
import type { SourceFile } from './source-file.ts'

/** How many paragraphs are buffered. Up to twice as many are, to avoid splitting paragraphs that belong together. */
const AT_A_TIME = 200

/** A memory for each paragraph: the lines between blank ones. */
export async function* readPlainText(
  lines: AsyncIterable<string>,
  { name }: SourceFile,
): AsyncGenerator<SourceRecord> {
  const title = titleOfFile(name)
  const held: DocumentBlock[] = []
  const release = (): SourceRecord[] =>
    Array.from(new Passages().of(held.splice(0)), (passage) => entryOf(passage, { title }))
  for await (const block of paragraphsOf(lines)) {
    held.push(block)
    const isWhole = block.type === 'paragraph' && block.text.endsWith('.')
    if (held.length >= AT_A_TIME * (isWhole ? 1 : 2)) yield* release()
  }
  yield* release()
}

async function* paragraphsOf(lines: AsyncIterable<string>): AsyncGenerator<DocumentBlock> {
  let paragraph: string[] = []
  let line = 1
  const block = (): DocumentBlock =>
    blockOfProse(paragraph.join('\n').trim(), line - paragraph.length)
  for await (const text of lines) {
    if (text !== '') {
      paragraph.push(text)
    } else if (paragraph.length > 0) {
      yield block()
      paragraph = []
    }
    line++
  }
  if (paragraph.length > 0) yield block()
}
