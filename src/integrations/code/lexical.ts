import { basename } from 'node:path'

interface Syntax {
  /** Extensions, and whole names. */
  files: string
  comment?: RegExp
  /** Whether its lines and their indentation mean something. */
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

/** As `essenceOf`, for a file that has no grammar here. One of an unknown kind is taken as it is. */
export function lexicalEssenceOf(source: string, path: string): string {
  const ending = basename(path).toLowerCase().split('.').at(-1) ?? ''
  const syntax = SYNTAXES.find(({ files }) => files.split(' ').includes(ending))
  if (!syntax) return source
  const { comment = /$^/, hasLines } = syntax
  // Prose has quotation marks too, but its lines are wrapped without regard to them.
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
