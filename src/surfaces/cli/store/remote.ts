import type { Handle } from '../../../core/handle/handle.ts'
import type { Bearer } from '../../../model/credential.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Identity } from '../../../model/identity.ts'
import { connect } from '../../client/connect.ts'
import { ServerConnection } from '../../client/connection.ts'

/** A team server, used in place of a local store. */
export interface Remote {
  /** Uses only the identity's scope, time zone and `agent` role. The token determines the rest. */
  as(identity: Identity): Handle
  bearer(): Promise<Bearer>
}

export function remoteAt(url: string, token: string | undefined): Remote {
  if (!token) {
    const remedy = 'Put one in ASKNOWN_TOKEN. Its operator makes them with "asknown tokens create".'
    throw new AsknownError('INVALID_INPUT', `The store is a server, which takes a token. ${remedy}`)
  }
  const connection = new ServerConnection({ url, token })
  let bearer: Bearer | undefined
  return {
    as({ scope = {}, role, purpose, allowAcross, timeZone }) {
      if (purpose ?? allowAcross) {
        const cause = 'On a server, --purpose and --allow-across are part of the token.'
        throw new AsknownError('INVALID_INPUT', `${cause} Give them to "tokens create".`)
      }
      return connect({ url, token, scope, timeZone, role: role === 'agent' ? role : undefined })
    },
    async bearer() {
      bearer ??= await connection.identity()
      return bearer
    },
  }
}
