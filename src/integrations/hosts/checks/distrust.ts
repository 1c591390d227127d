import { isAbsolute, resolve } from 'node:path'
import untildify from 'untildify'
import { isPostgres, isServer } from '../../../model/location.ts'
import { isInside } from '../../machine/path-within.ts'
import { type Installation, isSameFile } from '../connection/installation.ts'
import { type Flag, flagsIn, flagsOf } from '../connection/invocation.ts'
import type { Launch } from '../connection/server-entry.ts'

export interface Examiner {
  root: string
  installation: Installation
  /** The flags that the user gave to `doctor`. A project's entry may safely use the same values. */
  flags: Flag[]
}

/**
 * Returns why `doctor` must not start an entry from a project's file, or undefined if it is safe. The file came with
 * the repository, so it must not choose the program to run, or a server that would receive memories or keys.
 */
export function distrust(
  launch: Launch,
  executable: string,
  examiner: Examiner,
): string | undefined {
  const [subcommand, ...words] = ownArguments(launch.words, executable, examiner) ?? []
  if (subcommand !== 'mcp') return 'its command is not "asknown mcp" of this installation'
  const variable = [...Object.keys(launch.env), ...launch.passed].find(
    (name) => !name.startsWith('ASKNOWN_') && name !== 'PGPASSWORD',
  )
  if (variable) return `it sets ${variable}`
  if (resolve(examiner.root, launch.cwd ?? '') !== examiner.root) return 'it sets its own folder'
  const flag = [...flagsOf(words), ...flagsIn(launch.env)].find((one) => !isSafe(one, examiner))
  return flag && `its ${flag.name} is not the one that doctor was given`
}

function ownArguments(
  [command, ...args]: string[],
  executable: string,
  { root, installation: [node, script] }: Examiner,
): string[] | undefined {
  if (isSameFile(executable, script)) return args
  if (command === 'asknown' && !isInside(executable, root)) return args
  const [first = '', ...rest] = args
  const isOurs = isSameFile(executable, node) && isAbsolute(first) && isSameFile(first, script)
  return isOurs ? rest : undefined
}

/** A store inside the repository is unsafe too: its folder can name models, and a models file can name an endpoint. */
function isSafe({ name, value = '' }: Flag, { root, flags }: Examiner): boolean {
  if (flags.some((given) => given.name === name && given.value === value)) return true
  if (name === '--models') return ['local', 'off'].includes(value)
  if (name === '--store')
    return !isPostgres(value) && !isServer(value) && !isInside(untildify(value), root)
  return name !== '--audit'
}
