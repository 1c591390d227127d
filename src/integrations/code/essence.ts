import type { Node } from '@vscode/tree-sitter-wasm'
import { lexicalEssenceOf } from './lexical.ts'
import { parserFor } from './parsers.ts'
import { declarationsOf } from './symbols.ts'

/** A longer file takes a hook too long to parse. */
const LONGEST_PARSED = 500_000

/** Formatters add and remove these separators, and the tree's shape preserves their meaning. */
const SEPARATOR = /^[,;\n]$/
const TRANSPARENT = /^parenthesized_(?:expression|type)$/

/** Comments that affect how the file is built or run, and so count as code. */
const DIRECTIVE = /^(?:#!|\/\/go:)/

const STRING = /^(?:string|\w*string_literal|raw_string|template_string|heredoc_body)$/

/**
 * A normal form of a file or symbol that ignores comments, docstrings and formatting. Undefined if the
 * file declares no such symbol.
 */
export async function essenceOf(
  source: string,
  path: string,
  symbol?: string,
): Promise<string | undefined> {
  const parser = await parserFor(path)
  if (parser && symbol !== undefined) return declarationsOf(symbol, source, path, spelled)
  if (symbol !== undefined && !(await declarationsOf(symbol, source, path))) return undefined
  const tree = source.length <= LONGEST_PARSED && parser?.parse(source)
  if (!tree) return lexicalEssenceOf(source, path)
  try {
    return spelled(tree.rootNode)
  } finally {
    tree.delete()
  }
}

/** The tokens, with brackets for the tree's shape. It does not recurse, since generated code can be very deep. */
function spelled(root: Node): string {
  const tokens: string[] = []
  const waiting: (Node | string)[] = [root]
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (typeof next === 'string') tokens.push(next)
    else if (!isNoCode(next)) waiting.push(...partsOf(next).reverse())
  }
  return tokens.join(' ')
}

function partsOf(node: Node): (Node | string)[] {
  const { type } = node
  if (STRING.test(type)) return [node.text.replace(/^(\w*)'([\s\S]*)'$/, '$1"$2"')]
  if (node.childCount === 0)
    return [type === 'jsx_text' ? node.text.replace(/\s+/g, ' ').trim() : node.text]
  const children = node.children.filter((child) => child !== null)
  if (TRANSPARENT.test(type)) return children.filter(({ isNamed }) => isNamed)
  // Parentheses around Python's imported names are optional.
  if (type === 'import_from_statement')
    return children.filter((child) => !'()'.includes(child.type))
  return [`(${type}`, ...children, ')']
}

function isNoCode(node: Node): boolean {
  const { type } = node
  if (!node.isNamed) return SEPARATOR.test(type)
  const isDocstring =
    type === 'expression_statement' &&
    node.childCount === 1 &&
    node.firstChild?.firstChild?.type === 'string_start'
  return (
    isDocstring ||
    (type.includes('comment') && !DIRECTIVE.test(node.text)) ||
    type === 'line_continuation'
  )
}
