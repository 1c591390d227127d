import { homedir } from 'node:os'
import { resolve, sep } from 'node:path'
import type { Command } from 'commander'
import untildify from 'untildify'
import { type Flag, SHARED_FLAGS } from '../../../integrations/hosts/connection/invocation.ts'
import { withoutPassword } from '../../../integrations/hosts/connection/passwords.ts'
import { folderOfStore } from '../store/store-folder.ts'

/**
 * This command's store and scope, from flags or variables, as flags for a process with another working
 * directory and environment. Passwords are removed. With `isShared` (for files that are committed),
 * values from variables are omitted and the home folder is written as `~`.
 */
export function carriedFlags(command: Command, { isShared = false } = {}): Flag[] {
  const given = command.optsWithGlobals()
  return (command.parent?.options ?? []).flatMap((option) => {
    const { long: name = '', negate } = option
    const value: unknown = given[option.attributeName()]
    if (!SHARED_FLAGS.includes(name)) return []
    if (isShared && command.getOptionValueSourceWithGlobals(option.attributeName()) === 'env')
      return []
    const spelled = (text: string): string =>
      isShared && text.startsWith(homedir() + sep) ? `~${text.slice(homedir().length)}` : text
    if (typeof value === 'string')
      return value ? [{ name, value: spelled(portable(name, value)) }] : []
    return value === !negate ? [{ name }] : []
  })
}

function portable(name: string, value: string): string {
  if (name === '--store' || name === '--audit')
    return folderOfStore(value) ?? withoutPassword(value)
  if (name !== '--models') return value
  return /^(?:local|multilingual|off)$/i.test(value)
    ? value.toLowerCase()
    : resolve(untildify(value))
}
