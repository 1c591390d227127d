import * as z from 'zod'
import { aFunction, countUpTo } from '../../model/validation.ts'
import { jwtOptions } from './jwt.ts'
import type { SignInLinks } from './links.ts'
import type { Log } from './log.ts'

const MB = 2 ** 20

const webAddress = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' })

const hostName = z
  .string()
  .regex(/^[\w.-]+$/, 'must be a host name, with no scheme or port')
  .toLowerCase()

export const handlerOptions = z.strictObject({
  /** The public URL. Its host name is accepted, and the routes are served under its path. */
  url: webAddress.transform((given) => new URL(given)).optional(),
  /** More names to accept in the `Host` header, besides the host of `url`, `localhost` and IP addresses. */
  allowHosts: z.array(hostName).default([]),
  /** The origins that may make cross-origin requests (CORS). Default: none. */
  allowOrigins: z.array(webAddress.transform((given) => new URL(given).origin)).default([]),
  /** Also accept JWTs from this provider. */
  jwt: jwtOptions.optional(),
  /** Default: 16 MB. */
  bodyBytes: countUpTo(256 * MB).default(16 * MB),
  /** The rate limit for each credential: sustained requests per second, and the largest burst. */
  rate: countUpTo(1e9).default(200),
  burst: countUpTo(1e9).default(1000),
  /** Receives each log entry. Default: a line of JSON on standard output. */
  log: aFunction<Log>().optional(),
})

export type HandlerOptions = z.input<typeof handlerOptions>
export type ServerSettings = z.output<typeof handlerOptions> & { links?: SignInLinks | undefined }
