import { InvalidArgumentError, Option } from 'commander'
import type { ClaimInput } from '../../model/facts/claim.ts'
import type { Json } from '../../model/json.ts'

/** `name=value`, split at its first sign. */
export function pairOf(written: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(written) ?? []
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write name=value.')
  return [name, value]
}

/** A value is JSON if it is spelled just as JSON would spell it, so `14.10` and `007` stay text. */
function typed(written: string): Json {
  if (/^["[{]/.test(written)) return parsed(written)
  const isPlain =
    /^(?:true|false|null)$/.test(written) || JSON.stringify(Number(written)) === written
  return isPlain ? JSON.parse(written) : written
}

function parsed<T>(written: string): T {
  try {
    return JSON.parse(written)
  } catch {
    throw new InvalidArgumentError('It starts like JSON, and is not. Put text in double quotes.')
  }
}

/** A flag that gathers `name=value` pairs of any type. */
export function attributesOption(flag: string, description: string): Option {
  return new Option(`${flag} <name=value>`, description).argParser(
    (written: string, earlier: Record<string, Json> = {}) => {
      const [name, value] = pairOf(written)
      return { ...earlier, [name]: typed(value) }
    },
  )
}

export function contextOption(): Option {
  return attributesOption('--context', 'decides conditional claims; can be repeated')
}

export function claimOption(): Option {
  const description = 'key=value, or a whole claim as a JSON object; can be repeated'
  return new Option('--claim <key=value>', description).argParser(
    (written: string, earlier: ClaimInput[] = []) => {
      if (written.trimStart().startsWith('{')) return [...earlier, parsed<ClaimInput>(written)]
      const [key, value] = pairOf(written)
      return [...earlier, { key, value: typed(value) }]
    },
  )
}
