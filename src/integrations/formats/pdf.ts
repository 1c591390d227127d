import { constants, inflateSync } from 'node:zlib'
import { getDocumentProxy } from 'unpdf'
import { AsknownError, codeOf, messageOf } from '../../model/errors.ts'
import { Passages } from './blocks.ts'
import { FILE_LIMITS, tooLarge } from './file-limits.ts'
import { entryOf } from './passage-entry.ts'
import { PdfBlocks } from './pdf-blocks.ts'
import type { TextRun } from './reading-order.ts'
import type { Reader } from './source.ts'

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>

const NO_TEXT = 'The PDF has no text, as a scan has none. Run it through OCR first.'

export const readPdf: Reader = async function* (file) {
  const bytes = await file.whole(FILE_LIMITS.documentBytes)
  expectSmallStreams(bytes)
  const data = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length).slice()
  const pdf = await getDocumentProxy(data, { verbosity: 0, isEvalSupported: false }).catch(
    unreadable,
  )
  try {
    if (pdf.numPages > FILE_LIMITS.pages)
      throw new AsknownError(
        'TOO_LARGE',
        `The PDF has more than ${FILE_LIMITS.pages.toLocaleString('en')} pages. Split it.`,
      )
    const [blocks, passages] = [new PdfBlocks(), new Passages()]
    let hasText = false
    for (let page = 1; page <= pdf.numPages; page++) {
      file.progress = (page - 1) / pdf.numPages
      const found = blocks.of(await runsOn(pdf, page).catch(unreadable))
      hasText ||= found.length > 0
      for (const passage of passages.of(found)) yield entryOf(passage, { page })
    }
    if (!hasText) throw new AsknownError('INVALID_INPUT', NO_TEXT)
  } finally {
    await pdf.loadingTask.destroy()
  }
}

/** A page's text runs, in display coordinates: from the top left corner, after any page rotation. */
async function runsOn(pdf: Pdf, number: number): Promise<TextRun[]> {
  const page = await pdf.getPage(number)
  const view = page.getViewport({ scale: 1 })
  const { items } = await page.getTextContent()
  page.cleanup()
  return items.flatMap((item) => {
    if (!('str' in item) || item.str.trim() === '') return []
    const [, , c = 0, d = 0, e = 0, f = 0] = item.transform
    const [left = 0, y = 0] = view.convertToViewportPoint(e, f)
    return { text: item.str, left, right: left + item.width, y, size: Math.hypot(c, d) }
  })
}

function unreadable(cause: unknown): never {
  const message =
    cause instanceof Error && cause.name === 'PasswordException'
      ? 'The PDF is encrypted. Save a copy with no password.'
      : `The PDF is damaged (${messageOf(cause)}). Save it again.`
  throw new AsknownError('INVALID_INPUT', message, { cause })
}

/** Guards against decompression bombs: the parser inflates each stream without a limit, except for images. */
function expectSmallStreams(pdf: Buffer): void {
  let total = 0
  for (let at = pdf.indexOf('stream'); at >= 0; at = pdf.indexOf('stream', at + 1)) {
    const before = pdf.toString('latin1', Math.max(0, at - 1000), at)
    const dictionary = before.slice(before.lastIndexOf('obj') + 1)
    if (!/>>\s*$/.test(dictionary) || /\/Subtype\s*\/Image/.test(dictionary)) continue
    // A stream can be compressed several times over.
    let stream = unpacked(pdf.subarray(pdf.indexOf('\n', at) + 1))
    for (; stream; stream = unpacked(stream)) {
      total += stream.length
      if (total > FILE_LIMITS.streamsBytes)
        throw tooLarge('The PDF unpacks to', FILE_LIMITS.streamsBytes)
    }
  }
}

function unpacked(stream: Buffer): Buffer | undefined {
  const options = { maxOutputLength: FILE_LIMITS.streamBytes, finishFlush: constants.Z_SYNC_FLUSH }
  try {
    return stream.length > 0 ? inflateSync(stream, options) : undefined
  } catch (error) {
    if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') return undefined
    throw tooLarge('A part of the PDF unpacks to', FILE_LIMITS.streamBytes)
  }
}
