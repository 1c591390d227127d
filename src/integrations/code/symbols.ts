import type { Node } from '@vscode/tree-sitter-wasm'
import { parserFor } from './parsers.ts'

/** The grammars use similar node names, so one pattern replaces a query for each language. */
const DECLARATION =
  /(?:declaration|definition|variable_declarator|_item|_spec|_signature|_def|assignment(?:_expression)?|_element)$|^(?:class|module|internal_module|(?:singleton_)?method|pair|enum_constant|enum_variant|enumerator)$/

/** A specifier such as `struct foo` is a declaration only if it has a body. */
const SPECIFIER = /_specifier$/

/** Nodes that add a type, a decorator or a keyword to the declaration inside them. */
const WRAPPER =
  /^(?:decorated_definition|export_statement|(?:lexical|variable|field|template)_declaration)$/

const FUNCTION = /^(?:arrow_)?function|^func_literal$|^(?:method|lambda|closure)/

/** These nodes are preceding siblings of the declaration that they apply to. */
const DECORATOR = /^(?:decorator|attribute_item)$/

const NAME_FIELDS = ['name', 'declarator', 'left', 'key', 'property']

const MOST_MENTIONS = 2000
const MOST_WORDS = 20

/** Added to the depth for each enclosing function, so that a local ranks below any class member. */
const LOCAL = 100

const sourceOf = (node: Node): string => node.text

/**
 * The source of a symbol, such as `parse` or `Parser.parse`, with all its overloads. If several declarations have that
 * name, the outermost are used. For a language with no grammar, returns the whole file.
 */
export async function declarationsOf(
  symbol: string,
  source: string,
  path: string,
  spell = sourceOf,
): Promise<string | undefined> {
  const wanted = partsOf(symbol.replace(/\(\)$/, ''))
  const name = wanted.at(-1)
  const mentions = name === undefined ? [] : mentionsOf(name, source)
  if (name === undefined || mentions.length === 0) return undefined
  const tree = (await parserFor(path))?.parse(source)
  if (!tree) return source
  try {
    const found = mentions.flatMap((at) => {
      const node = declarationAround(tree.rootNode.descendantForIndex(at, at + name.length))
      const names = node && isNamedAt(node, at) ? fullNameOf(node) : []
      const isMeant = names.slice(-wanted.length).join() === wanted.join()
      return node && isMeant
        ? [
            {
              depth: names.length + LOCAL * functionsAround(node),
              text: decorated(wrapped(node)).map(spell).join('\n'),
            },
          ]
        : []
    })
    const outermost = Math.min(...found.map(({ depth }) => depth))
    const texts = found.filter(({ depth }) => depth === outermost).map(({ text }) => text)
    return [...new Set(texts)].join('\n') || undefined
  } finally {
    tree.delete()
  }
}

/** The full name of the innermost declaration around a line that is not local to a function. */
export async function symbolAt(
  line: number,
  source: string,
  path: string,
): Promise<string | undefined> {
  const tree = (await parserFor(path))?.parse(source)
  if (!tree) return undefined
  try {
    const row = line - 1
    const text = source.split('\n')[row] ?? ''
    // Each word is tried, since a line may open with what wraps its declaration, such as `export`.
    const found = [...text.matchAll(/\S+|^/g)].slice(0, MOST_WORDS).flatMap(({ index: column }) => {
      let node = declarationAround(tree.rootNode.descendantForPosition({ row, column }))
      while (node && (functionsAround(node) > 0 || node.type === 'pair'))
        node = declarationAround(node)
      return node ?? []
    })
    return (
      found[0] &&
      fullNameOf(found.findLast(({ startPosition }) => startPosition.row === row) ?? found[0]).join(
        '.',
      )
    )
  } finally {
    tree.delete()
  }
}

/** The offsets of `name` as a whole word. Case is ignored, for headings and SQL. */
function mentionsOf(name: string, source: string): number[] {
  const word = new RegExp(`(?<!\\w)${name.replace(/[$?]/g, '\\$&')}(?!\\w)`, 'gi')
  return [...source.matchAll(word)].slice(0, MOST_MENTIONS).map(({ index }) => index)
}

function partsOf(name: string): string[] {
  return name.match(/[\p{L}\p{N}_$][\p{L}\p{N}_$?!-]*/gu) ?? []
}

/** Nearest first. Avoids `node.parent`, which searches down from the root on every use. */
function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = []
  let next: Node | null = node.tree.rootNode
  for (; next && next.id !== node.id; next = next.childWithDescendant(node)) ancestors.push(next)
  return ancestors.reverse()
}

function declarationAround(node: Node | null): Node | undefined {
  for (const next of node ? ancestorsOf(node) : []) {
    const declares = SPECIFIER.test(next.type)
      ? next.childForFieldName('body') !== null
      : DECLARATION.test(next.type)
    if (declares && nameNodeOf(next) && !WRAPPER.test(next.type)) return next
    // In C a field has no node of its own below its declaration.
    if (next.type === 'field_declaration' && node?.type === 'field_identifier') return next
  }
  return undefined
}

/** In C, the name is nested inside pointer and function declarators. A Rust `impl` is named by its type. */
function nameNodeOf(node: Node): Node | undefined {
  const fields = node.type === 'impl_item' ? ['type'] : NAME_FIELDS
  const child = fields.map((field) => node.childForFieldName(field)).find(Boolean)
  if (child?.type === 'generic_type') return child.firstNamedChild ?? undefined
  if (child?.type.endsWith('declarator')) return nameNodeOf(child) ?? child.lastNamedChild ?? child
  return child ?? undefined
}

function isNamedAt(node: Node, at: number): boolean {
  const name = nameNodeOf(node)
  return name !== undefined && name.startIndex <= at && at < name.endIndex
}

/** The name, qualified by its enclosing declarations and, in Go, by its receiver's type. */
function fullNameOf(node: Node): string[] {
  const outer = declarationAround(node)
  const receiver = node.childForFieldName('receiver')?.descendantsOfType('type_identifier')[0]
  return [
    ...(outer ? fullNameOf(outer) : []),
    ...(receiver ? [receiver.text] : []),
    ...partsOf(nameNodeOf(node)?.text ?? ''),
  ]
}

function functionsAround(node: Node): number {
  return ancestorsOf(node).filter(({ type }) => FUNCTION.test(type)).length
}

/** Includes the node's wrappers, unless a wrapper declares other names too, as in `const a = 1, b = 2`. */
function wrapped(node: Node): Node {
  const { parent, type } = node
  const isAlone = parent?.namedChildren.filter((child) => child?.type === type).length === 1
  return parent && isAlone && WRAPPER.test(parent.type) ? wrapped(parent) : node
}

function decorated(node: Node): Node[] {
  const before = node.previousNamedSibling
  return before && DECORATOR.test(before.type) ? [...decorated(before), node] : [node]
}
