import type { Command } from 'commander'
import { HOUR } from '../../../model/time.ts'
import { createHandler } from '../../http/handler.ts'
import { listen } from '../../http/listen.ts'
import { logAsJson } from '../../http/log.ts'
import type { HandlerOptions } from '../../http/options.ts'
import { jsonIn } from '../input/files.ts'
import { expectWholeStore, openLocal } from '../store/session.ts'
import { warmUp } from './warm-up.ts'

export interface ServeFlags extends Pick<HandlerOptions, 'url' | 'rate' | 'burst' | 'bodyBytes'> {
  host: string
  port: number
  allowHost?: string[]
  allowOrigin?: string[]
  jwt?: string
  upkeep: boolean
}

/** Milliseconds. The first chores run after one to two times this delay, so that servers started together do not collide. */
const FIRST_CHORES = 60_000

export async function serve(flags: ServeFlags, command: Command): Promise<void> {
  const {
    host,
    port,
    allowHost: allowHosts,
    allowOrigin: allowOrigins,
    upkeep,
    jwt: file,
    ...limits
  } = flags
  // Node would treat an empty host as "listen on every address".
  if (host.trim() === '') command.error('error: --host must not be empty.')
  expectWholeStore(command)
  const jwt =
    file === undefined ? undefined : await jsonIn<HandlerOptions['jwt']>(file, 'Correct it.')
  const stopped = new Promise((stop) => process.once('SIGTERM', stop).once('SIGINT', stop))

  const store = await openLocal(command, { background: true })
  try {
    const handler = createHandler(store, { ...limits, allowHosts, allowOrigins, jwt })
    await warmUp()
    const { url, drain } = await listen(handler, host, port)
    logAsJson({ level: 'info', event: 'listening', url })
    const timers = upkeep
      ? [
          setTimeout(handler.chores, FIRST_CHORES * (1 + Math.random())),
          setInterval(handler.chores, HOUR),
        ]
      : []

    await stopped
    logAsJson({ level: 'info', event: 'draining' })
    timers.forEach(clearTimeout)
    await drain()
    await handler.close()
  } finally {
    await store.close()
  }
  logAsJson({ level: 'info', event: 'stopped' })
}
