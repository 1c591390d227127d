import { AsknownError } from '../../../model/errors.ts'
import { isPostgres, isServer } from '../../../model/location.ts'

/** `URL` cannot parse the form for a Unix socket, which has a user and no host. */
const POSTGRES_URL =
  /^(?<scheme>\w+:\/\/)(?:(?<user>[^:/?#]*)(?::[^/?#]*)?@)?(?<place>[^@?#]*)(?:\?(?<query>[^#]*))?$/

/** A store's URL with no password in it. Any other text is returned as it is. */
export function withoutPassword(location: string): string {
  if (isServer(location) && /[@?#]/.test(location)) {
    const cause = "A server's URL takes no user, password or query."
    throw new AsknownError('INVALID_INPUT', `${cause} Put the token in ASKNOWN_TOKEN.`)
  }
  if (!isPostgres(location)) return location
  const { scheme, user, place, query = '' } = POSTGRES_URL.exec(location)?.groups ?? {}
  const nameOf = (pair: string): string => [...new URLSearchParams(pair).keys()].join()
  const pairs = query.split('&').filter(Boolean)
  if (!scheme || pairs.some((pair) => nameOf(pair).includes('@'))) {
    throw new AsknownError(
      'INVALID_INPUT',
      'The password cannot be told from the rest of the PostgreSQL URL. Give the URL without it.',
    )
  }
  const kept = pairs.filter((pair) => !/password/i.test(nameOf(pair))).join('&')
  return `${scheme}${user ? `${user}@` : ''}${place}${kept && `?${kept}`}`
}
