import { statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { DAY } from '../../model/time.ts'
import { SettingsFile } from './settings-file.ts'

const byTenant = z.record(z.string(), z.object({ at: z.number(), alarm: z.string().optional() }))

/** Records when a local store last had its upkeep. It is a plain file, so that checking needs no store call or audit event. */
export class UpkeepDiary {
  readonly #folder: string
  readonly #tenant: string
  readonly #file: SettingsFile<typeof byTenant>

  constructor(folder: string, tenant: string) {
    this.#folder = folder
    this.#tenant = tenant
    this.#file = new SettingsFile(join(folder, 'upkeep.json'), byTenant)
  }

  /** Why the audit log failed the last upkeep, if it did. */
  get alarm(): string | undefined {
    return this.#file.read()[this.#tenant]?.alarm
  }

  isDue(): boolean {
    const last = this.#file.read()[this.#tenant]?.at ?? statSync(this.#folder).birthtimeMs
    return Math.abs(Date.now() - last) >= DAY
  }

  note(alarm: string | undefined): void {
    this.#file.write({ ...this.#file.read(), [this.#tenant]: { at: Date.now(), alarm } })
  }
}

export function alarmInWords(alarm: string): string {
  return `ALARM: the store failed its last upkeep. ${alarm} See "asknown doctor", then run "asknown upkeep".`
}
