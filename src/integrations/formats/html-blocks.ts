import { type ChildNode, type Element, isTag, isText } from 'domhandler'
import { DomUtils } from 'htmlparser2'
import { unique } from '../../model/collections.ts'
import { type DocumentBlock, MINOR, spellRow, tableInParts } from './blocks.ts'

const named = (names: string): Set<string> => new Set(names.split(/\s+/))

/** All other elements are inline. */
const BLOCKS =
  named(`html head body main article section header footer aside div p address blockquote center form fieldset
  legend figure figcaption details summary dialog dl dt dd ul ol menu li pre hr h1 h2 h3 h4 h5 h6 table caption thead tbody
  tfoot tr td th`)

/** These elements act as headings for their following siblings. */
const LABELS = named('summary dt')

/** Reads the blocks of a page, skipping the `hidden` elements. */
export class HtmlBlocks {
  readonly #hidden: ReadonlySet<Element>

  constructor(hidden: ReadonlySet<Element>) {
    this.#hidden = hidden
  }

  in(nodes: readonly ChildNode[]): DocumentBlock[] {
    const blocks: DocumentBlock[] = []
    let words = ''
    const endParagraph = (): void => {
      const text = words.replace(/ +/g, ' ').replace(/ ?\n ?/g, '\n')
      for (const part of text.split(/\n{2,}/))
        if (part.trim() !== '') blocks.push({ type: 'paragraph', text: part.trim() })
      words = ''
    }
    const visit = (node: ChildNode): void => {
      if (isText(node)) words += node.data.replace(/\s+/g, ' ')
      if (!isTag(node) || this.#hidden.has(node)) return
      const [opening = '', closing = ''] = marksOf(node)
      words += opening
      if (BLOCKS.has(node.name)) {
        endParagraph()
        for (const block of this.#of(node)) blocks.push(block)
      } else node.children.forEach(visit)
      words += closing
    }
    nodes.forEach(visit)
    endParagraph()
    return blocks
  }

  #of(element: Element): DocumentBlock[] {
    const { name, children } = element
    if (name === 'ul' || name === 'ol') return this.#ofList(element)
    if (name === 'table') return this.#ofTable(element)
    if (name === 'pre') return some({ type: 'code', text: this.#verbatim(element).trimEnd() })
    const depth = LABELS.has(name) ? MINOR : Number(/^h(\d)$/.exec(name)?.[1])
    if (depth) return some({ type: 'heading', depth, text: this.#textOf(element, ' ') })
    const blocks = this.in(children)
    return name === 'details' || name === 'dl' ? labelled(blocks) : blocks
  }

  #ofList(list: Element): DocumentBlock[] {
    let number = Number(list.attribs.start) || 1
    return this.#shownIn(list).flatMap((child) => {
      const blocks = child.name === 'li' ? this.in(child.children) : this.in([child])
      // A list that contains headings is page layout, not a list of items.
      if (child.name !== 'li' || blocks.some(({ type }) => type === 'heading')) return blocks
      const text = spelled(blocks, '\n')
      return list.name === 'ol' && text !== ''
        ? { type: 'step', text: `${number++}. ${text}` }
        : some({ type: 'item', text })
    })
  }

  #ofTable(table: Element): DocumentBlock[] {
    const parts = this.#shownIn(table)
    const rows = parts
      .flatMap((part) => (part.name === 'tr' ? part : this.#shownIn(part)))
      .filter(({ name }) => name === 'tr')
      .map((row) => this.#shownIn(row).map((cell) => ({ cell, blocks: this.in(cell.children) })))
    const all = rows.flat().flatMap(({ blocks }) => blocks)
    const laysOut =
      rows.length < 2 ||
      rows.every(({ length }) => length < 2) ||
      all.some(({ type }) => type === 'heading' || type === 'other')
    if (laysOut) return all

    const grid = gridOf(
      rows.map((row) => row.map(({ cell, blocks }) => ({ cell, text: spelled(blocks, ' ') }))),
    )
    const title = parts
      .filter(({ name }) => name === 'caption')
      .map((one) => this.#textOf(one, ' '))
    // A first row of one wide cell is a title.
    while (grid.length > 2 && new Set(grid[0]).size === 1) title.push(grid.shift()?.[0] ?? '')
    const isByRow = rows.every(
      ([first, second]) => first?.cell.name === 'th' && second?.cell.name !== 'th',
    )
    const [first = []] = rows
    // In a two-column table without `th`, the first row may be a header or data, so keep the rows together.
    if (grid[0]?.length === 2 && !rows.flat().some(({ cell }) => cell.name === 'th')) {
      const [head = '', ...rest] = grid.map((cells) => cells.join(' | '))
      return tableInParts([...title, head].join('\n'), rest).map((text) => ({
        type: 'other',
        text,
      }))
    }
    const isGrouped = grid.length > 2 && first.length > 1 && first.length < (grid[0]?.length ?? 0)
    const [groups = [], own = []] = isByRow ? [] : grid.splice(0, isGrouped ? 2 : 1)
    const names = groups.map((group, at) =>
      unique([group, own[at] ?? ''])
        .join(' ')
        .trim(),
    )
    return grid.flatMap((cells) => {
      const row = isByRow
        ? spellRow([cells[0] ?? ''], [cells.slice(1).join(', ')])
        : spellRow(names, cells)
      return row === '' ? [] : { type: 'other', text: [...title, row].filter(Boolean).join('\n') }
    })
  }

  #shownIn({ children }: Element): Element[] {
    return children.filter(isTag).filter((child) => !this.#hidden.has(child))
  }

  #textOf({ children }: Element, gap: string): string {
    return spelled(this.in(children), gap)
  }

  #verbatim(node: ChildNode): string {
    if (isText(node)) return node.data
    if (!isTag(node) || this.#hidden.has(node)) return ''
    return node.name === 'br' ? '\n' : node.children.map((child) => this.#verbatim(child)).join('')
  }
}

/**
 * Markers around an inline element whose meaning plain text would lose: 10⁶ is not 106, and a
 * struck-out price is not the price.
 */
function marksOf(element: Element): string[] {
  const { name, attribs, parent } = element
  if (name === 'br') return ['\n']
  if (name === 'sup' && /^[\d−-]/.test(DomUtils.textContent(element))) return ['^']
  if (['s', 'del', 'strike'].includes(name)) return ['~~', '~~']
  // In a table cell, an image such as a tick is the data.
  return name === 'img' && parent && isTag(parent) && parent.name === 'td'
    ? [attribs.alt ?? '']
    : []
}

const some = (block: DocumentBlock): DocumentBlock[] => (block.text.trim() === '' ? [] : [block])

function spelled(blocks: readonly DocumentBlock[], gap: string): string {
  return blocks
    .map(({ type, text }) => (type === 'item' ? `- ${text}` : text).replaceAll('\n', gap))
    .join(gap)
}

/** Joins each label and the blocks under it into one block. */
function labelled(blocks: readonly DocumentBlock[]): DocumentBlock[] {
  const groups: DocumentBlock[][] = []
  for (const block of blocks) {
    const last = groups.at(-1)
    if (last?.[0]?.depth === MINOR && block.type !== 'heading') last.push(block)
    else groups.push([block])
  }
  return groups.flatMap((group) =>
    group[0]?.depth === MINOR ? { type: 'other', text: spelled(group, '\n') } : group,
  )
}

/** The limit for `colspan` and `rowspan`. No real table of text exceeds it. */
const WIDEST_SPAN = 100

/** A cell that spans rows or columns is repeated in each of them. */
function gridOf(rows: readonly (readonly { cell: Element; text: string }[])[]): string[][] {
  const grid = rows.map((): string[] => [])
  const spanOf = (written: string | undefined): number =>
    Math.min(Number(written) || 1, WIDEST_SPAN)
  for (const [top, row] of rows.entries()) {
    let left = 0
    for (const { cell, text } of row) {
      while (grid[top]?.[left] !== undefined) left++
      const right = left + spanOf(cell.attribs.colspan)
      for (const cells of grid.slice(top, top + spanOf(cell.attribs.rowspan)))
        for (let at = left; at < right; at++) cells[at] = text
    }
  }
  return grid.map((cells) => Array.from(cells, (cell = '') => cell))
}
