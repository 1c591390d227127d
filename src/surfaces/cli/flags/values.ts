import { InvalidArgumentError, Option } from 'commander'
import type { ClaimInput } from '../../../model/facts/claim.ts'
import type { Json } from '../../../model/json.ts'
import { isObject } from '../../../model/json.ts'

/** Splits `name=value` at the first `=`. */
export function pairOf(written: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(written) ?? []
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write name=value.')
  return [name, value]
}

/** Parses a value as JSON. A number must round-trip exactly, so `14.10` and `007` stay strings. */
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

const COMPARISONS = { '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' } as const

/** Each use adds a test: `env=prod`, or `age>=18`. Several values for one name mean any of them. */
export function conditionOption(flag: string, description: string): Option {
  return new Option(`${flag} <test>`, description).argParser(
    (written: string, earlier: Record<string, Json> = {}) => {
      const [, name, sign, given] =
        /^\s*([^=<>!]*[^=<>!\s])\s*([<>]=?|=)\s*(.*)$/s.exec(written) ?? []
      if (name === undefined || given === undefined)
        throw new InvalidArgumentError('Write name=value, or a comparison such as "age>=18".')
      const value = typed(given)
      const test = sign === '=' ? value : { [COMPARISONS[sign as keyof typeof COMPARISONS]]: value }
      const before = Object.hasOwn(earlier, name) ? earlier[name] : undefined
      return { ...earlier, [name]: before === undefined ? test : joined(before, test) }
    },
  )
}

function joined(first: Json, second: Json): Json {
  if (isObject(first) && isObject(second)) return { ...first, ...second }
  if (!isObject(first) && !isObject(second)) return [first, second].flat()
  throw new InvalidArgumentError('One name takes either values or comparisons.')
}

export function contextOption(): Option {
  return new Option(
    '--context <name=value>',
    'a value to test conditional claims against; can be repeated',
  ).argParser((written: string, earlier: Record<string, Json> = {}) => {
    const [name, value] = typedPair(written)
    return { ...earlier, [name]: value }
  })
}

function typedPair(written: string): [string, Json] {
  const [name, value] = pairOf(written)
  return [name.trim(), typed(value.trim())]
}

export function claimOption(): Option {
  const description = 'key=value, or a whole claim as a JSON object; can be repeated'
  return new Option('--claim <key=value>', description).argParser(
    (written: string, earlier: ClaimInput[] = []) => {
      if (written.trimStart().startsWith('{')) return [...earlier, parsed<ClaimInput>(written)]
      const [key, value] = typedPair(written)
      return [...earlier, { key, value }]
    },
  )
}
