import { strToU8, zipSync } from 'fflate'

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
