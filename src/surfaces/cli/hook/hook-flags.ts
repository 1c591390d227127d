import { parseArgs } from 'node:util'

const NAMES =
  'store token audit schema connections models admit actor purpose tenant user project agent session'.split(
    ' ',
  )

export type HookFlags = Record<string, string | boolean | undefined>

/**
 * Undefined unless the arguments run `hook`. Unknown flags are accepted, because a host treats the
 * exit code for wrong usage (2) as a veto of the user's prompt.
 */
export function hookFlagsIn(args: string[]): HookFlags | undefined {
  if (!args.includes('hook')) return undefined
  const options = Object.fromEntries(NAMES.map((name) => [name, { type: 'string' } as const]))
  const { values, positionals } = parseArgs({ args, options, strict: false })
  return positionals[0] === 'hook' && !values.help && !values.h ? values : undefined
}
