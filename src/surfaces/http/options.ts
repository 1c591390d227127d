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
  /** Where clients reach it. Its host is let in, and its routes lie under its path. */
  url: webAddress.transform((given) => new URL(given)).optional(),
  /** More names that `Host` may have, besides that one, `localhost` and IP addresses. */
  allowHosts: z.array(hostName).default([]),
  /** The origins of other sites whose pages may call it. Default: none. */
  allowOrigins: z.array(webAddress.transform((given) => new URL(given).origin)).default([]),
  /** Also take the JWTs of this provider. */
  jwt: jwtOptions.optional(),
  /** Default: 16 MB. */
  bodyBytes: countUpTo(256 * MB).default(16 * MB),
  /** For each credential: the requests that it may make each second, and at once after a pause. */
  rate: countUpTo(1e9).default(200),
  burst: countUpTo(1e9).default(1000),
  /** Takes each entry of the log. Default: a line of JSON on standard output. */
  log: aFunction<Log>().optional(),
})

export type HandlerOptions = z.input<typeof handlerOptions>
export type ServerSettings = z.output<typeof handlerOptions> & { links?: SignInLinks | undefined }
