import * as z from 'zod'
import { isObject } from '../../model/json.ts'

/** What a model writes for an argument that it does not mean to give, when its host makes it fill in every one. */
const NOTHING = /^\s*(?:null|none|nil|undefined|n\/a|\[\]|\{\})?\s*$/i

/** A tool's arguments, without the optional ones that say nothing. */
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

/** Where any value will do, as for a claim's, only `null` is none. */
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
