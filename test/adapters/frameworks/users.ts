import { connect } from '../../../src/client.ts'
import { freePort } from '../../support/postgres-server.ts'
import { openServer } from '../../support/server.ts'
import { openStore } from '../../support/store.ts'

/** A store, and the handle that an application has for each of its users. */
export async function localUsers(role = 'agent') {
  const opened = await openStore()
  return { ...opened, memoryOf: (user) => opened[role]({ user }) }
}

export async function remoteUsers() {
  const served = await openServer()
  const { token } = await served.issue({ role: 'agent', narrow: ['user'] })
  return { ...served, memoryOf: (user) => connect({ url: served.url, token, scope: { user } }) }
}

/** Clients of a server that is not there, and what the host was told. */
export async function outage() {
  const url = `http://127.0.0.1:${await freePort()}`
  const told = []
  return {
    told,
    memoryOf: (user) => connect({ url, token: 'any', retries: 0, scope: { user } }),
    onError: ({ code }, step) => told.push(`${step} ${code}`),
  }
}
