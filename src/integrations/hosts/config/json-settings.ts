import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import type { Json } from '../../../model/json.ts'
import { unusable } from './config-file.ts'
import { type JsonObject, oneLine, type SettingsPath, type SettingsText } from './settings.ts'
import { lineEndOf, splice } from './splice.ts'

/**
 * JSON with comments and trailing commas. Edits are spliced in at the parser's offsets, so that
 * `disconnect` can undo them without keeping a record. The library's own `modify` reformats the
 * neighbours of an insertion and drops the comments beside a removal.
 */
export class JsonSettings implements SettingsText {
  readonly text: string
  readonly value: JsonObject
  readonly #root: Node | undefined

  constructor(text: string) {
    this.text = text
    this.#root = parse(text)
    this.value = this.#root ? getNodeValue(this.#root) : {}
  }

  set(path: SettingsPath, value: Json): SettingsText {
    const { text } = this
    if (!this.#root) {
      const eol = lineEndOf(text)
      const gap = text === '' || text.endsWith('\n') ? '' : eol
      return new JsonSettings(`${text}${gap}{}${eol}`).set(path, value)
    }
    const node = this.#find(path)
    if (node) return new JsonSettings(replaced(text, node, value))
    const parent = this.#find(path.slice(0, -1))
    const step = path.at(-1)
    const name = typeof step === 'string' ? step : undefined
    if (parent) return new JsonSettings(appended(text, parent, name, value))
    return this.set(path.slice(0, -1), name === undefined ? [value] : { [name]: value })
  }

  remove(path: SettingsPath): SettingsText {
    const node = this.#find(path)
    if (!node) return this
    const member = node.parent?.type === 'property' ? node.parent : node
    const rest = new JsonSettings(removed(this.text, member))
    const parent = rest.#find(path.slice(0, -1))
    if (!parent || rest.text.slice(parent.offset + 1, endOf(parent) - 1).trim()) return rest
    return new JsonSettings(splice(rest.text, parent.offset + 1, endOf(parent) - 1))
  }

  excerpt(path: SettingsPath, fields: JsonObject): string {
    const [name, ...rest] = path
    const members =
      name === undefined
        ? Object.entries(fields).map(([field, value]) => `${oneLine(field)}: ${oneLine(value)}`)
        : [`${oneLine(name)}: ${this.excerpt(rest, fields)}`]
    return `{\n${members.join(',\n').replace(/^/gm, '  ')}\n}`
  }

  /** Of two properties with one name, hosts read the last. */
  #find(path: SettingsPath): Node | undefined {
    return path.reduce<Node | undefined>((node, step) => {
      if (typeof step === 'number') return node?.children?.[step]
      return node?.children?.findLast(({ children }) => children?.[0]?.value === step)
        ?.children?.[1]
    }, this.#root)
  }
}

function parse(text: string): Node | undefined {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length
    const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&')
    throw unusable(`It is not valid JSON (line ${line}: ${fault.toLowerCase()}). Correct that.`)
  }
  if (root && root.type !== 'object') throw unusable('It must hold a JSON object. Correct that.')
  return root
}

function replaced(text: string, node: Node, value: Json): string {
  const content = spansLines(text, node)
    ? laidOut(text, value, indentAt(text, node.offset))
    : oneLine(value)
  return splice(text, node.offset, endOf(node), content)
}

function appended(text: string, parent: Node, name: string | undefined, value: Json): string {
  const label = name === undefined ? '' : `${oneLine(name)}: `
  const last = parent.children?.at(-1)
  const comma = last && commaAfter(text, last)
  if (last && !spansLines(text, parent)) {
    const at = comma ?? endOf(last)
    return splice(text, at, at, `, ${label}${oneLine(value)}`)
  }
  const eol = lineEndOf(text)
  const outer = indentAt(text, parent.offset)
  const indent = (last && indentAt(text, last.offset)) || outer + indentUnit(text)
  const hasTrailingComma = comma !== undefined
  const member = eol + indent + label + laidOut(text, value, indent)
  const tail = (hasTrailingComma ? ',' : '') + (spansLines(text, parent) ? '' : eol + outer)
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length
  const longer = splice(text, at, at, member + tail)
  return last && !hasTrailingComma ? splice(longer, endOf(last), endOf(last), ',') : longer
}

function removed(text: string, member: Node): string {
  const comma = commaAfter(text, member)
  const bare = comma === undefined ? text : splice(text, comma, comma + 1)
  const gap = text.slice(0, member.offset).trimEnd().length
  const previous = member.parent?.children?.findLast(({ offset }) => offset < member.offset)
  const between = text.slice(previous ? endOf(previous) : member.parent?.offset, gap)
  // The line before may end in a comment, which would swallow the rest of this one.
  const keepsLine =
    lineBefore(between, between.length).includes('//') &&
    text.slice(gap, member.offset).includes('\n') &&
    !/^[ \t]*\r?\n/.test(bare.slice(endOf(member)))
  const shorter = splice(bare, keepsLine ? member.offset : gap, endOf(member))
  const dangling = comma === undefined && previous ? commaAfter(text, previous) : undefined
  return dangling === undefined ? shorter : splice(shorter, dangling, dangling + 1)
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  const offset = scanner.getTokenOffset()
  return text[offset] === ',' ? offset : undefined
}

function laidOut(text: string, value: Json, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndOf(text) + indent)
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? ''
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset)
}

function spansLines(text: string, node: Node): boolean {
  return text.slice(node.offset, endOf(node)).includes('\n')
}

function endOf(node: Node): number {
  return node.offset + node.length
}
