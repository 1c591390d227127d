import {
  createLocalJWKSet,
  createRemoteJWKSet,
  customFetch,
  errors,
  type FetchImplementation,
  type JWTPayload,
  type JWTVerifyGetKey,
  jwtVerify,
} from 'jose'
import * as z from 'zod'
import { type Bearer, bearer, type Rejection } from '../../model/credential.ts'
import { AsknownError, messageOf } from '../../model/errors.ts'
import { ROLES } from '../../model/identity.ts'
import { FIELDS_WITH_TENANT } from '../../model/scope.ts'
import { filled } from '../../model/validation.ts'

/** The allowed skew between the provider's clock and ours, in seconds. */
const CLOCK_TOLERANCE = 5

/** The least time between two fetches of the provider's keys, in milliseconds. */
const KEYS_PAUSE = 5000

const text = filled(z.string())

/** HTTPS is required, since an attacker who altered the keys in transit could sign as anyone. */
const keysUrl = z
  .url()
  .regex(
    /^https:|^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?\//i,
    'must be an https:// URL',
  )

export const jwtOptions = z.strictObject({
  issuer: text,
  /** The provider's name for this server. JWTs for other audiences are refused. For Cognito, the app client's id. */
  audience: text,
  /** The URL of the provider's JSON Web Key Set, or the set itself. */
  keys: z.union(
    [
      keysUrl,
      z.object({ keys: z.array(z.looseObject({ kty: text, d: z.never().optional() })).min(1) }),
    ],
    {
      error: 'must be an https:// URL, or a JSON Web Key Set of public keys',
    },
  ),
  /** Which claim supplies each part of the identity. A JWT that lacks one of these claims is refused. */
  claims: z
    .strictObject({
      actor: text.default('sub'),
      role: text.default('role'),
      /** `null` sets no user, as for a service. */
      user: text.nullable().default('sub'),
      tenant: text.optional(),
      project: text.optional(),
      agent: text.optional(),
      session: text.optional(),
      purpose: text.optional(),
    })
    .prefault({}),
  /** Maps values of the role claim to roles. Default: the values are the role names. */
  roles: z.record(text, z.enum(ROLES)).optional(),
  /** The scopes that a client is told to ask for. Default: if the role is read from `scope` or `scp`, its values. */
  scopes: z
    .array(z.string().regex(/^[!#-[\]-~]+$/, 'must be one scope, with no space or quote'))
    .min(1)
    .optional(),
  narrow: bearer.shape.narrow,
  allowAcross: bearer.shape.allowAcross,
})
type JwtSettings = z.output<typeof jwtOptions>

export type JwtVerifier = (jwt: string) => Promise<Bearer | Rejection>

/** A key set holds only public keys, so neither `none` nor a shared secret can sign. */
export function jwtVerifier(settings: JwtSettings, clock: () => number): JwtVerifier {
  const { issuer, audience, keys } = settings
  const findKey = orUnavailable(
    typeof keys === 'string'
      ? createRemoteJWKSet(new URL(keys), { [customFetch]: sparingFetch(clock) })
      : createLocalJWKSet(keys),
  )
  const demands = { issuer, requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE }
  return (jwt) =>
    jwtVerify(jwt, findKey, { ...demands, currentDate: new Date(clock()) }).then(
      ({ payload }) => (isFor(audience, payload) ? bearerOf(payload, settings) : 'audience'),
      rejectionFor,
    )
}

/** Cognito's access tokens name no audience, only the client that they were made for. */
function isFor(audience: string, { aud, client_id }: JWTPayload): boolean {
  return [aud ?? client_id].flat().includes(audience)
}

/** Throttles key fetches. Anyone can trigger one with a forged JWT, and the library backs off only after a success. */
function sparingFetch(clock: () => number): FetchImplementation {
  let last: { at: number; answer: Promise<[string, number]> } | undefined
  return async (url, init) => {
    if (!last || Math.abs(clock() - last.at) >= KEYS_PAUSE) {
      const answer = fetch(url, init).then((got) => Promise.all([got.text(), got.status]))
      last = { at: clock(), answer }
    }
    const [text, status] = await last.answer
    return new Response(text, { status })
  }
}

/** A failure to fetch the keys is `UNAVAILABLE`, not a rejection of the caller. */
function orUnavailable(findKey: JWTVerifyGetKey): JWTVerifyGetKey {
  const misses = [
    errors.JWKSNoMatchingKey,
    errors.JWKSMultipleMatchingKeys,
    errors.JOSENotSupported,
  ]
  return async (...parts) => {
    try {
      return await findKey(...parts)
    } catch (cause) {
      if (misses.some((miss) => cause instanceof miss)) throw cause
      const message = `The identity provider's keys cannot be read (${messageOf(cause)}).`
      throw new AsknownError('UNAVAILABLE', message, { cause })
    }
  }
}

function rejectionFor(error: unknown): Rejection {
  if (error instanceof AsknownError) throw error
  if (error instanceof errors.JWTExpired) return 'expired'
  if (error instanceof errors.JWTClaimValidationFailed)
    return error.claim === 'iss' ? 'issuer' : 'claims'
  const isMalformed = error instanceof errors.JWSInvalid || error instanceof errors.JWTInvalid
  return isMalformed ? 'malformed' : 'signature'
}

function bearerOf(payload: JWTPayload, settings: JwtSettings): Bearer | Rejection {
  const { claims, roles, narrow, allowAcross } = settings
  const nameIn = (claim: string): unknown => {
    const value = claimIn(payload, claim) ?? null
    return Number.isSafeInteger(value) ? String(value) : value
  }
  const fields = FIELDS_WITH_TENANT.flatMap((field) =>
    claims[field] ? [[field, nameIn(claims[field])]] : [],
  )
  // A list of groups, or OAuth's scopes with spaces between them.
  const held = claimIn(payload, claims.role)
  const values: unknown[] = typeof held === 'string' ? [held, ...held.split(' ')] : [held].flat()
  const granted = values.map((value) => (roles ? roles[String(value)] : value))
  const role = ROLES.find((one) => granted.includes(one))
  if (!role) return 'role'
  const { data } = bearer.safeParse({
    actor: nameIn(claims.actor),
    role,
    scope: Object.fromEntries(fields),
    ...(claims.purpose && { purpose: nameIn(claims.purpose) }),
    narrow,
    allowAcross,
  })
  return data ?? 'claims'
}

/** A name with dots is either a literal claim name (some providers require URLs) or a path, such as `realm_access.roles`. */
function claimIn(payload: JWTPayload, name: string): unknown {
  return (
    payload[name] ?? name.split('.').reduce<unknown>((outer, key) => Object(outer)[key], payload)
  )
}
