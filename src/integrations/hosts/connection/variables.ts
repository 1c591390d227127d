import { homedir } from 'node:os'

/** `${NAME}`, `${NAME:-default}`, `${env:NAME}` and OpenCode's `{env:NAME}`. */
const REFERENCE = /(?:\$\{(?:env:)?|\{env:)(\w+)(?::-([^}]*))?\}/g

/** Gemini CLI also reads `$NAME`. */
const BARE = /^\$(\w+)$/

/** Finds an unexpanded reference, such as VS Code's `${input:NAME}` or OpenCode's `{file:PATH}`. */
export function referenceIn(text: string): string | undefined {
  return /(?:\$\{|\{(?:env|file):)[^}]*\}/.exec(text)?.[0]
}

/** Expands the variable references that hosts allow in an entry. A reference with no value is left as it is. */
export function expanded(text: string, root: string): string {
  const values: Record<string, string | undefined> = {
    ...process.env,
    userHome: homedir(),
    workspaceFolder: root,
  }
  return text
    .replace(BARE, (_, name) => `\${${name}}`)
    .replace(
      REFERENCE,
      (reference, name: string, fallback?: string) => values[name] ?? fallback ?? reference,
    )
}
