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
  /** The flags that the user gave, which a project's entry may repeat. */
  flags: Flag[]
}

/**
 * Why an entry in a project's file is not started, if it is not. That file came with the
 * repository, so it may not choose a program, nor a server to which memories or keys would go.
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

/** A store's folder can name models, and a file of models can name an endpoint. */
function isSafe({ name, value = '' }: Flag, { root, flags }: Examiner): boolean {
  if (flags.some((given) => given.name === name && given.value === value)) return true
  if (name === '--models') return ['local', 'off'].includes(value)
  if (name === '--store')
    return !isPostgres(value) && !isServer(value) && !isInside(untildify(value), root)
  return name !== '--audit'
}
