import { deflateSync } from 'node:zlib'
import { strToU8, zipSync } from 'fflate'

/** A PDF whose pages are lists of `[x, y from the top, text, size]`, drawn in that order, or streams of their own. */
export function pdfOf(pages, trailer = '') {
  const streamOf = (page) =>
    Buffer.isBuffer(page)
      ? page
      : page
          .map(
            ([x, y, text, size = 10]) =>
              `BT /F ${size} Tf ${x} ${792 - y} Td (${text.replace(/[()\\]/g, '\\$&')}) Tj ET`,
          )
          .join('\n')
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap((page, at) => {
      const packed = deflateSync(streamOf(page)).toString('latin1')
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * at} 0 R >>`,
        `<< /Length ${packed.length} /Filter /FlateDecode >>\nstream\n${packed}\nendstream`,
      ]
    }),
  ]
  let file = '%PDF-1.4\n'
  const offsets = objects.map((object, at) => {
    const offset = file.length
    file += `${at + 1} 0 obj\n${object}\nendobj\n`
    return `${String(offset).padStart(10, '0')} 00000 n \n`
  })
  const count = objects.length + 1
  const table = `xref\n0 ${count}\n0000000000 65535 f \n${offsets.join('')}`
  const end = `trailer\n<< /Size ${count} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`
  return Buffer.from(file + table + end, 'latin1')
}

const WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'

export const word = {
  run: (text, more = '') =>
    `<w:r><w:rPr>${more}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`,
  text: (text, more = '', runs = '') => `<w:p><w:pPr>${more}</w:pPr>${word.run(text)}${runs}</w:p>`,
  heading: (text, depth) => word.text(text, `<w:pStyle w:val="Heading${depth}"/>`),
  step: (text) => word.text(text, '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'),
  table: (...rows) =>
    `<w:tbl>${rows.map((cells) => `<w:tr>${cells.map((cell) => `<w:tc>${word.text(cell)}</w:tc>`).join('')}</w:tr>`).join('')}</w:tbl>`,
}

export function docxOf(...body) {
  const level = '<w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl>'
  return zipSync({
    'word/document.xml': strToU8(
      `<w:document ${WORD}><w:body>${body.join('')}</w:body></w:document>`,
    ),
    'word/numbering.xml': strToU8(
      `<w:numbering ${WORD}><w:abstractNum w:abstractNumId="0">${level}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
    ),
  })
}
