import { createInterface } from 'node:readline'
import type { Command } from 'commander'
import openInBrowser from 'open'
import type { Store } from '../../../core/store.ts'
import { bearer, type Credential } from '../../../model/credential.ts'
import { validate } from '../../../model/validation.ts'
import { handlerWithLinks } from '../../http/handler.ts'
import { LINK_LIFE, SignInLinks } from '../../http/links.ts'
import { listen } from '../../http/listen.ts'
import type { Log } from '../../http/log.ts'
import { show, toPrintableLine, warn } from '../output/output.ts'
import { expectLocal, givenScope, globalFlags, openLocal } from '../store/session.ts'

export interface UiFlags {
  port: number
  open: boolean
}

export async function ui(flags: UiFlags, command: Command): Promise<void> {
  expectLocal(command, "A server has its own dashboard. Open the server's URL in a browser.")
  const { actor = 'dashboard', purpose } = globalFlags(command)
  const owner = validate(bearer, { actor, role: 'owner', purpose, scope: givenScope(command) })
  const store = await openLocal(command, { background: true })
  try {
    await showDashboard(store, { bearer: owner, checkout: process.cwd() }, flags, command)
  } finally {
    await store.close()
  }
}

/** Serves the dashboard on loopback until a signal arrives. Signing in needs a one-time link printed in this terminal. */
export async function showDashboard(
  store: Store,
  credential: Credential,
  { port, open }: UiFlags,
  command: Command,
): Promise<void> {
  const stopped = new Promise((stop) =>
    process.once('SIGTERM', stop).once('SIGINT', stop).once('SIGHUP', stop),
  )
  const links = new SignInLinks(credential)
  const log: Log = (entry) => entry.level === 'error' && warn(toPrintableLine(entry))
  const handler = handlerWithLinks(store, { log }, links)
  const { url, drain } = await listen(handler, '127.0.0.1', port)
  const printLink = (): string => {
    const link = links.linkTo(url)
    const terms = `It signs one browser in, within ${LINK_LIFE} minutes.`
    show(
      command,
      { link },
      () => `${link}\n${terms} Press Enter for another link, or Ctrl+C to stop.`,
    )
    return link
  }

  const first = printLink()
  if (open && process.stdout.isTTY)
    openInBrowser(first).catch(() => warn('No browser could be started. Open the link yourself.'))
  const keys = createInterface({ input: process.stdin }).on('line', printLink)
  await stopped
  keys.close()
  await drain()
  await handler.close()
}
