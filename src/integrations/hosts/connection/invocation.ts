import { withoutPassword } from './passwords.ts'

export interface Flag {
  name: string
  value?: string
}

/** The flags that say which memories a process works on. A host's server and hooks share them. */
export const SHARED_FLAGS = [
  '--store',
  '--audit',
  '--schema',
  '--models',
  '--no-migrate',
  '--purpose',
  '--tenant',
  '--user',
  '--project',
  '--global',
  '--agent',
  '--session',
]

const VARIABLES = {
  '--store': 'ASKNOWN_STORE',
  '--audit': 'ASKNOWN_AUDIT',
  '--schema': 'ASKNOWN_SCHEMA',
  '--models': 'ASKNOWN_MODELS',
}

const RIVALS: Record<string, string> = { '--project': '--global', '--global': '--project' }

/** The package's name, its executable or its script, wherever that is installed. */
const PROGRAM = /(?:^|[\\/])(?:asknown(?:@[^\\/]+|\.\w+)?|(?:asknown[\\/].*|cli[\\/])main\.cjs)$/

/** Splits a command that runs Asknown's `subcommand` into its program and flags. Undefined for any other command. */
export function invocationOf(
  words: readonly string[],
  subcommand: string,
): { program: string[]; flags: Flag[] } | undefined {
  const at = words.findIndex((word, index) => word === subcommand && words[index - 1] !== '--actor')
  if (at < 0) return undefined
  const start = words.slice(0, at).findIndex((word) => PROGRAM.test(word)) + 1
  if (start === 0) return undefined
  return { program: words.slice(0, start), flags: flagsOf(words.toSpliced(at, 1).slice(start)) }
}

export function flagsOf(words: readonly string[]): Flag[] {
  const flags: Flag[] = []
  for (const word of words) {
    const last = flags.at(-1)
    const [, name, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? []
    if (name) flags.push({ name, value })
    else if (last && last.value === undefined && !word.startsWith('--')) last.value = word
    else flags.push({ name: word })
  }
  return flags
}

export function wordsOf(flags: readonly Flag[]): string[] {
  return flags.flatMap(({ name, value }) => {
    if (value === undefined) return [name]
    return value.startsWith('--') ? [`${name}=${value}`] : [name, value]
  })
}

/** The flags that are equivalent to an environment's variables. */
export function flagsIn(env: Readonly<Record<string, string | undefined>>): Flag[] {
  return Object.entries(VARIABLES).flatMap(([name, variable]) =>
    env[variable] ? [{ name, value: env[variable] }] : [],
  )
}

/** Each given flag replaces an earlier flag of the same name. A password that the user added to a URL is kept. */
export function merged(earlier: readonly Flag[], given: readonly Flag[]): Flag[] {
  return given.reduce(
    (flags, flag) => {
      const others = flags.filter(({ name }) => name !== RIVALS[flag.name])
      const namesake = others.findLast(({ name }) => name === flag.name)
      if (!namesake) return [...others, flag]
      if (namesake.value && withoutPassword(namesake.value) === flag.value) return others
      return others.map((other) => (other === namesake ? flag : other))
    },
    [...earlier],
  )
}
