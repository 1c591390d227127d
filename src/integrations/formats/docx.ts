import { strFromU8, strToU8, type Unzipped, unzipSync, zipSync } from 'fflate'
import mammoth from 'mammoth'
import { AsknownError, messageOf } from '../../model/errors.ts'
import { FILE_LIMITS, tooLarge } from './file-limits.ts'
import { entriesOfHtml } from './html.ts'
import type { Reader } from './source.ts'

const XML = /\.(?:xml|rels)$/i

/** Runs of text that are marked hidden are removed: Word does not show them, but the parser would. */
const RUN = /<w:r[ >](?:(?!<w:r[ >])[\s\S])*?<\/w:r>/g
const HIDDEN = /<w:vanish(?: w:val="(?:1|true|on)")? ?\/>/

const STYLES = [
  "p[style-name='Title'] => h1:fresh",
  'p.Title => h1:fresh',
  // Content nested in a step must not end its list.
  "p[style-name='List Continue'] => ul|ol > li > p:fresh",
  "p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh",
  "p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh",
]

export const readDocx: Reader = async function* (file) {
  const packed = await file.whole(FILE_LIMITS.documentBytes)
  let html: string
  try {
    const buffer = Buffer.from(zipSync(textPartsOf(packed), { level: 0 }))
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }))
    html = (await mammoth.convertToHtml({ buffer }, { convertImage, styleMap: STYLES })).value
  } catch (cause) {
    if (cause instanceof AsknownError) throw cause
    const message = `It cannot be read as a Word file (${messageOf(cause)}). Save it again as .docx.`
    throw new AsknownError('INVALID_INPUT', message, { cause })
  }
  yield* entriesOfHtml(html, file)
}

/** The parser decompresses without a limit, so it is given only the XML parts, after their size is checked. */
function textPartsOf(packed: Uint8Array): Unzipped {
  let bytes = 0
  const parts = unzipSync(packed, {
    filter({ name, originalSize }) {
      bytes += XML.test(name) ? originalSize : 0
      if (bytes > FILE_LIMITS.markupBytes)
        throw tooLarge('Its text unpacks to', FILE_LIMITS.markupBytes)
      return XML.test(name)
    },
  })
  const shown = (xml: string): string => xml.replace(RUN, (run) => (HIDDEN.test(run) ? '' : run))
  return Object.fromEntries(
    Object.entries(parts).map(([name, xml]) => [name, strToU8(shown(strFromU8(xml)))]),
  )
}
