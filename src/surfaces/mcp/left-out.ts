import * as z from 'zod'
import { isObject } from '../../model/json.ts'

/** Placeholders that a model writes for an unwanted argument, when its host makes it fill in every argument. */
const NOTHING = /^\s*(?:null|none|nil|undefined|n\/a|\[\]|\{\})?\s*$/i

/** A tool's arguments, without the optional ones that are empty or placeholders. */
export function withoutBlanks(request: unknown, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional) return withoutBlanks(request, schema.unwrap())
  if (schema instanceof z.ZodArray && Array.isArray(request))
    return request.map((one) => withoutBlanks(one, schema.element))
  if (!(schema instanceof z.ZodObject) || !isObject(request)) return request
  const fields = Object.entries(request).flatMap(([name, value]) => {
    const own: z.core.$ZodType | undefined = Object.hasOwn(schema.shape, name)
      ? schema.shape[name]
      : undefined
    return isLeftOut(value, own) ? [] : [[name, own ? withoutBlanks(value, own) : value]]
  })
  return Object.fromEntries(fields)
}

/** If an argument accepts any value, as a claim's `value` does, only `null` counts as omitted. */
function isLeftOut(value: unknown, schema: z.core.$ZodType | undefined): boolean {
  if (!(schema instanceof z.ZodOptional)) return false
  if (value === null) return true
  if (schema.unwrap() instanceof z.ZodUnknown) return false
  if (typeof value === 'string') return NOTHING.test(value)
  return (
    value === 0 ||
    (typeof value === 'object' && Object.values(value).every((one) => one === null || one === ''))
  )
}
