import * as z from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import type { Operation } from '../../core/gate/operation.ts'
import { DECLARED } from '../../core/handle/handle.ts'
import { bearer } from '../../model/credential.ts'
import { ERROR_CODES } from '../../model/errors.ts'
import { fact } from '../../model/facts/fact.ts'
import { rolesWith } from '../../model/identity.ts'
import { nested } from '../../model/json.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { item } from '../../model/standing/item.ts'
import { requestHeaders } from './headers.ts'
import { PROBLEM_TYPE } from './problem.ts'
import { IDENTITY_PATH, type ProblemDetails, pathOf } from './protocol.ts'

const problem: z.ZodType<ProblemDetails> = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string().describe('The cause and the remedy.'),
  code: z.enum(ERROR_CODES),
})

const FAILURES = {
  400: 'INVALID_INPUT',
  401: 'FORBIDDEN: the credential is missing or not taken.',
  403: 'FORBIDDEN',
  404: 'NOT_FOUND, also for an id outside the scope.',
  409: 'CONFLICT',
  410: 'ERASED',
  413: 'TOO_LARGE',
  429: 'UNAVAILABLE: the credential is over its rate. See Retry-After.',
  '5XX': 'UNAVAILABLE or CORRUPT',
}

const DESCRIPTION =
  "Each operation is a POST, and is the library's method of the same name. A list gives a `cursor` " +
  'while there is more: send it back for the next page. Results and enumerations may gain members.'

const schemaRef = (name: string): string => `#/components/schemas/${name}`

const content = (name: string, type = 'application/json'): object => ({
  [type]: { schema: { $ref: schemaRef(name) } },
})

/** The API in OpenAPI 3.1, from the operations' declarations. */
export function describeApi(url: string): object {
  const inputs = DECLARED.map((one) => [`${nameOf(one)}Request`, one.input])
  const outputs = DECLARED.map((one) => [`${nameOf(one)}Result`, one.output])
  const { properties: headers = {} } = z.toJSONSchema(requestHeaders, conversion('input'))
  return {
    openapi: '3.1.0',
    info: { title: 'Asknown', version: manifest.version, description: DESCRIPTION },
    servers: [{ url }],
    security: [{ bearer: [] }],
    paths: {
      ...Object.fromEntries(
        DECLARED.map((one) => [pathOf(one.name), { post: describe(one, Object.keys(headers)) }]),
      ),
      [IDENTITY_PATH]: {
        get: {
          operationId: 'identity',
          summary: 'Who the credential stands for',
          responses: responsesWith('Identity'),
        },
      },
    },
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      parameters: Object.fromEntries(
        Object.entries(headers).map(([name, schema]) => [name, { name, in: 'header', schema }]),
      ),
      schemas: {
        ...schemasOf('input', {
          ...Object.fromEntries(inputs),
          MemoryInput: memoryInput,
          Json: nested,
        }),
        ...schemasOf('output', {
          ...Object.fromEntries(outputs),
          ...{ Item: item, Fact: fact, Identity: bearer, Problem: problem },
        }),
      },
    },
  }
}

function describe(operation: Operation, headers: readonly string[]): object {
  const { name, summary, permission, wholeTenant } = operation
  const ofTenant = wholeTenant || permission === 'administer' ? ' of the whole tenant' : ''
  return {
    operationId: name,
    tags: [name.includes('.') ? name.split('.')[0] : 'memories'],
    summary,
    description: `It takes the role ${rolesWith(permission).join(' or ')}${ofTenant}.`,
    parameters: headers.map((header) => ({ $ref: `#/components/parameters/${header}` })),
    requestBody: {
      required: !operation.input.safeParse({}).success,
      content: content(`${nameOf(operation)}Request`),
    },
    responses: responsesWith(`${nameOf(operation)}Result`),
  }
}

function responsesWith(result: string): object {
  const failures = Object.entries(FAILURES).map(([status, description]) => [
    status,
    { description, content: content('Problem', PROBLEM_TYPE) },
  ])
  return {
    200: { description: 'Done.', content: content(result) },
    ...Object.fromEntries(failures),
  }
}

/** `review.accept` as `ReviewAccept`. */
function nameOf({ name }: Operation): string {
  return name.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase())
}

function schemasOf(io: 'input' | 'output', named: Record<string, z.ZodType>): object {
  const registry = z.registry<{ id: string }>()
  const aliases: Record<string, object> = {}
  // Operations share schemas, and a schema can be registered only once. Go in reverse, since the general names come last.
  for (const [id, schema] of Object.entries(named).reverse()) {
    const known = registry.get(schema)?.id
    if (known) aliases[id] = { $ref: schemaRef(known) }
    else registry.add(schema, { id })
  }
  const { schemas } = z.toJSONSchema(registry, { ...conversion(io), uri: schemaRef })
  const own = Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema])
  return { ...Object.fromEntries(own), ...aliases }
}

function conversion(io: 'input' | 'output'): z.core.ToJSONSchemaParams {
  return {
    io,
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema: schema }) {
      if (zodSchema instanceof z.ZodDate)
        Object.assign(schema, { type: 'string', format: 'date-time' })
      // Many tools that read OpenAPI fail on a tuple.
      if (schema.prefixItems)
        Object.assign(schema, { items: { anyOf: schema.prefixItems }, prefixItems: undefined })
      if (io === 'output' && schema.additionalProperties === false)
        delete schema.additionalProperties
    },
  }
}
