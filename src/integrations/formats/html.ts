import { type Document, DomHandler } from 'domhandler'
import { DomUtils, Parser } from 'htmlparser2'
import { AsknownError } from '../../model/errors.ts'
import { Passages } from './blocks.ts'
import { FILE_LIMITS } from './file-limits.ts'
import { hiddenIn } from './hidden-elements.ts'
import { HtmlBlocks } from './html-blocks.ts'
import { decode } from './lines.ts'
import { entryOf, titleOfFile } from './passage-entry.ts'
import type { Reader, SourceRecord } from './source.ts'
import type { SourceFile } from './source-file.ts'

export const readHtml: Reader = async function* (file) {
  file.expectText()
  const html = decode(await file.whole(FILE_LIMITS.markupBytes))
  if (html instanceof AsknownError) throw html
  yield* entriesOfHtml(html, file)
}

/** The passages of a page's visible text. */
export function* entriesOfHtml(html: string, file: SourceFile): Generator<SourceRecord> {
  const page = parsed(html)
  const blocks = new HtmlBlocks(hiddenIn(page)).in(page.children)
  if (blocks.length === 0)
    throw new AsknownError(
      'INVALID_INPUT',
      'It has no text that a reader sees. Pictures and scripts are not read.',
    )
  const stated = DomUtils.textContent(DomUtils.getElementsByTagName('title', page, true, 1)).trim()
  const title = blocks.some(({ depth }) => depth === 1)
    ? undefined
    : stated || titleOfFile(file.name)
  const passages = [...new Passages().of(blocks)]
  for (const [at, passage] of passages.entries()) {
    file.progress = at / passages.length
    yield entryOf(passage, { title })
  }
}

/** Limits nesting, since blocks are read recursively. */
class ShallowHandler extends DomHandler {
  override onopentag(name: string, attribs: Record<string, string>): void {
    if (this.tagStack.length > FILE_LIMITS.depth)
      throw new AsknownError(
        'TOO_LARGE',
        `Its elements are nested more than ${FILE_LIMITS.depth} deep.`,
      )
    super.onopentag(name, attribs)
  }
}

function parsed(html: string): Document {
  const handler = new ShallowHandler()
  new Parser(handler).end(html)
  return handler.root
}
