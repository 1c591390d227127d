import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { type ConnectionOptions, checkServerIdentity } from 'node:tls'
import { AsknownError, codeOf } from '../../model/errors.ts'

/** One way of connecting, as `pg` options. */
export interface TlsOption {
  connectionString: string
  ssl?: ConnectionOptions | false
}

/** Each parameter of libpq, its environment variable, and its usual file in `~/.postgresql`. */
const PARAMETERS = {
  sslmode: ['PGSSLMODE'],
  sslrootcert: ['PGSSLROOTCERT', 'root.crt'],
  sslcrl: ['PGSSLCRL', 'root.crl'],
  sslcert: ['PGSSLCERT', 'postgresql.crt'],
  sslkey: ['PGSSLKEY', 'postgresql.key'],
  sslpassword: [],
} as const

type Parameter = keyof typeof PARAMETERS

/** `no-verify` is specific to `pg`. */
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify']

/** The connections that `psql` would try for a URL, in order. `pg` itself interprets the TLS parameters differently. */
export function attemptsFor(location: string, hostOf: (url: string) => string): TlsOption[] {
  const [base, ...rest] = location.split('?')
  const query = new URLSearchParams(rest.join('?'))
  const given = new URLSearchParams(query)
  // `ssl` is specific to `pg`. Without `sslmode`, leave its interpretation to `pg`.
  if (query.has('ssl') && !query.has('sslmode')) return [{ connectionString: location }]
  for (const name of [...Object.keys(PARAMETERS), 'ssl', 'uselibpqcompat']) query.delete(name)
  const connectionString = query.size > 0 ? `${base}?${query}` : String(base)

  const read = (name: Parameter): string | undefined => settingOf(name, given)
  const root = read('sslrootcert')
  const mode = read('sslmode') ?? (root === 'system' ? 'verify-full' : 'prefer')
  if (!MODES.includes(mode)) refuse(`sslmode must be one of ${MODES.slice(0, -1).join(', ')}.`)
  if (root === 'system' && mode !== 'verify-full')
    refuse(
      'sslrootcert=system takes sslmode=verify-full, since anyone can get a certificate from those authorities.',
    )

  const host = hostOf(connectionString)
  const plain: TlsOption = { connectionString, ssl: false }
  if (mode === 'disable' || host.startsWith('/')) return [plain]

  const ca = root === 'system' || mode === 'no-verify' ? undefined : contentsOf('sslrootcert', root)
  // Without a private CA, only the host name check makes a certificate meaningful.
  const checksName = mode === 'verify-full' || (mode === 'verify-ca' && !ca)
  const ssl: ConnectionOptions = {
    ca,
    crl: ca && contentsOf('sslcrl', read('sslcrl')),
    cert: contentsOf('sslcert', read('sslcert')),
    key: contentsOf('sslkey', read('sslkey')),
    passphrase: read('sslpassword'),
    rejectUnauthorized: checksName || ca !== undefined,
    checkServerIdentity: (_, certificate) =>
      checksName ? checkServerIdentity(host, certificate) : undefined,
  }
  const secure: TlsOption = { connectionString, ssl }
  if (mode === 'allow') return [plain, secure]
  return mode === 'prefer' ? [secure, plain] : [secure]
}

function settingOf(name: Parameter, url: URLSearchParams): string | undefined {
  const [variable, file]: readonly string[] = PARAMETERS[name]
  const usual = file && join(homedir(), '.postgresql', file)
  return (
    url.getAll(name).at(-1) ||
    (variable && process.env[variable]) ||
    (usual && existsSync(usual) ? usual : undefined)
  )
}

function contentsOf(name: Parameter, file: string | undefined): string | undefined {
  try {
    // Node would treat an empty string as if no file was given.
    return file && (readFileSync(file, 'utf8') || ' ')
  } catch (error) {
    return refuse(`${name} names ${file}, which cannot be read (${codeOf(error)}).`)
  }
}

function refuse(cause: string): never {
  throw new AsknownError('INVALID_INPUT', `In the PostgreSQL URL, ${cause}`)
}
