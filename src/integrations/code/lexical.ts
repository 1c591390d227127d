import { basename } from 'node:path'

interface Syntax {
  /** Extensions, and whole names. */
  files: string
  comment?: RegExp
  /** Whether line breaks and indentation are significant. */
  hasLines?: true
}

const SYNTAXES: readonly Syntax[] = [
  {
    files:
      'yml yaml toml ini cfg conf properties env r pl ex exs tf zsh ps1 cmake mk py pyi rb sh bash dockerfile makefile gitignore dockerignore',
    comment: /(?<!\S)#(?!!).*/,
    hasLines: true,
  },
  {
    files:
      'json jsonc json5 kt kts swift scala dart groovy gradle proto prisma zig m mm sol scss less',
    comment: /(?<!:)\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/,
  },
  { files: 'css', comment: /\/\*[\s\S]*?(?:\*\/|$)/ },
  { files: 'sql lua', comment: /--.*|\/\*[\s\S]*?(?:\*\/|$)/ },
  { files: 'html xml svg vue svelte md mdx', comment: /<!--[\s\S]*?(?:-->|$)/ },
  { files: 'txt rst' },
]

const STRING = /"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'/

/** Like `essenceOf`, for a file with no tree-sitter grammar. A file of an unknown type is returned unchanged. */
export function lexicalEssenceOf(source: string, path: string): string {
  const ending = basename(path).toLowerCase().split('.').at(-1) ?? ''
  const syntax = SYNTAXES.find(({ files }) => files.split(' ').includes(ending))
  if (!syntax) return source
  const { comment = /$^/, hasLines } = syntax
  // In prose, quotation marks do not delimit strings: rewrapping may break a line inside them.
  const string = /^(?:mdx?|txt|rst)$/.test(ending) ? /$^/ : STRING
  const rest = hasLines
    ? /\n[ \t]*(?=[^\s#])|\w+|\S/
    : ending.endsWith('css')
      ? /(?<=[\w\])]) +[.#[]|\w+|\S/
      : /\w+|\S/
  const token = new RegExp(`${string.source}|(${comment.source})|${rest.source}`, 'g')
  const tokens = [...`\n${source}`.matchAll(token)].filter(([, remark]) => remark === undefined)
  return tokens.map(([text]) => text).join(' ')
}
