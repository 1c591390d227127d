import { converse } from './conversation.ts'
import { DRIVERS } from './drivers/drivers.ts'
import { install } from './install.ts'

/** The real hosts, behind one interface. They run on Linux only. */
export const HOSTS = DRIVERS.map((driver) => ({
  name: driver.name,
  /** Optional, since the first conversation installs its host too. */
  install: () => install(driver),
  /** Writes the host's own settings into a scratch home. Call it before `asknown connect`. */
  prepare: async (home, repo) => driver.prepare(home, repo),
  /** Gives the consent that the host asks of its user. Call it after `asknown connect`. */
  trustHooks: async (home, repo) => driver.trustHooks?.(home, repo),
  converse: (conversation) => converse(driver, conversation),
}))
