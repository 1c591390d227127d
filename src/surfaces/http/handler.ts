import { insideOf, type Store } from '../../core/store.ts'
import { validate } from '../../model/validation.ts'
import { createApp } from './app.ts'
import type { SignInLinks } from './links.ts'
import { logAsJson } from './log.ts'
import { Monitor } from './monitor.ts'
import { type HandlerOptions, handlerOptions } from './options.ts'
import { doChores } from './schedule.ts'

/** Answers one request to the team server's API. */
export interface Handler {
  (request: Request): Promise<Response>

  /** Starts pending background work, and runs each tenant's upkeep if it is due. Call it hourly. */
  chores(): Promise<void>

  /** Stops the chores, and logs the counts of throttled rejections. The store stays open. */
  close(): Promise<void>
}

/**
 * The team server as a fetch handler, to mount in any other server.
 *
 * @example
 * const handler = createHandler(store, { url: 'https://example.com/api/memory' })
 * export { handler as GET, handler as POST }
 */
export function createHandler(store: Store, options: HandlerOptions = {}): Handler {
  return handlerWithLinks(store, options)
}

/** Like `createHandler`, but also accepts browsers that sign in with one of the one-time `links`. */
export function handlerWithLinks(
  store: Store,
  options: HandlerOptions,
  links?: SignInLinks,
): Handler {
  const settings = { ...validate(handlerOptions, options), links }
  const started = insideOf(store)
  const monitor = new Monitor(settings.log ?? logAsJson)
  const app = createApp(started, settings, monitor)
  const closing = new AbortController()
  let chores: Promise<void> | undefined
  return Object.assign(async (request: Request) => app.fetch(request), {
    chores() {
      chores ??= doChores(started, monitor, closing.signal).finally(() => {
        chores = undefined
      })
      return chores
    },
    async close() {
      closing.abort()
      await Promise.all([chores, monitor.close()])
    },
  })
}
