import { createRequire } from 'node:module'
import { extname } from 'node:path'
import type * as TreeSitter from '@vscode/tree-sitter-wasm'

const PACKAGE = '@vscode/tree-sitter-wasm'

const EXTENSIONS = {
  typescript: 'ts mts cts',
  tsx: 'tsx',
  javascript: 'js mjs cjs jsx',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  java: 'java',
  'c-sharp': 'cs',
  cpp: 'c h cc cpp cxx hh hpp',
  ruby: 'rb',
  php: 'php',
  bash: 'sh bash',
}

// The package is resolved at run time, since its WebAssembly files cannot be bundled.
const require = createRequire(import.meta.url)

const parsers = new Map<string, Promise<TreeSitter.Parser>>()
let runtime: Promise<typeof TreeSitter> | undefined

/** Undefined for a file in a language that has no grammar here. */
export function parserFor(path: string): Promise<TreeSitter.Parser> | undefined {
  const extension = extname(path).slice(1).toLowerCase()
  const [grammar] =
    Object.entries(EXTENSIONS).find(([, all]) => all.split(' ').includes(extension)) ?? []
  if (grammar && !parsers.has(grammar)) parsers.set(grammar, load(grammar))
  return grammar ? parsers.get(grammar) : undefined
}

async function load(grammar: string): Promise<TreeSitter.Parser> {
  runtime ??= start()
  const { Language, Parser } = await runtime
  const language = await Language.load(
    require.resolve(`${PACKAGE}/wasm/tree-sitter-${grammar}.wasm`),
  )
  return new Parser().setLanguage(language)
}

async function start(): Promise<typeof TreeSitter> {
  const treeSitter: typeof TreeSitter = require(PACKAGE)
  await treeSitter.Parser.init()
  return treeSitter
}
