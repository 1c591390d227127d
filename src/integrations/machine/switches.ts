import { hash } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import type { Instant } from '../../model/time.ts'
import { SettingsFile } from './settings-file.ts'

const setting = z.object({
  /** For a project that has no switch of its own, and for work outside any. */
  isOnByDefault: z.boolean().default(true),
  /** Keyed by a hash of the project's name, so that the file does not reveal what its owner works on. */
  projects: z.record(z.string(), z.boolean()).default({}),
})
type Setting = z.output<typeof setting>

const earlierSetting = setting.extend({ until: z.number() })
type EarlierSetting = z.output<typeof earlierSetting>

const switches = setting.extend({
  /** Past settings, oldest first. They show whether a message in any transcript was written while memory was off. */
  earlier: z.array(earlierSetting).optional(),
})

/** How many past settings are kept. */
const HISTORY = 100

/** Assumed for periods whose settings are unknown. */
const ALL_OFF: Setting = { isOnByDefault: false, projects: {} }

const keyOf = (project: string): string => hash('sha256', project, 'base64url')

/** In which projects this machine's agents may capture and recall. */
export class Switches {
  readonly #file: SettingsFile<typeof switches>

  constructor(folder: string) {
    this.#file = new SettingsFile(join(folder, 'switches.json'), switches)
  }

  isOn(project: string | undefined): boolean {
    return isOnIn(this.#file.read(), project)
  }

  expectOn(project: string | undefined): void {
    if (this.isOn(project)) return
    const remedy = 'Go on without it. The user can run "asknown on".'
    throw new AsknownError('FORBIDDEN', `Memory is switched off here. ${remedy}`)
  }

  /** Returns a test of whether a project was off at a time (or ever, without one). Undefined if no switch was ever set. */
  history(): ((project: string | undefined, at?: Instant) => boolean) | undefined {
    const { current, earlier } = this.#read()
    if (earlier.length === 0) return undefined
    return (project, at) => {
      if (at === undefined) return [...earlier, current].some((one) => !isOnIn(one, project))
      return !isOnIn(earlier.find(({ until }) => at <= until) ?? current, project)
    }
  }

  set(project: string, isOn: boolean): void {
    this.#change((before) => ({
      ...before,
      projects: { ...before.projects, [keyOf(project)]: isOn },
    }))
  }

  /** A project that was switched off individually stays off. */
  setAll(isOn: boolean): void {
    this.#change(({ projects }) => {
      const off = Object.entries(projects).filter(([, wasOn]) => !wasOn)
      return { isOnByDefault: isOn, projects: Object.fromEntries(off) }
    })
  }

  #change(next: (before: Setting) => Setting): void {
    const { current, earlier } = this.#read()
    const all = [...earlier, { ...current, until: Date.now() }]
    const dropped = all.at(-HISTORY - 1)
    const unknown = dropped ? [{ ...ALL_OFF, until: dropped.until }] : []
    this.#file.write({ ...next(current), earlier: [...unknown, ...all.slice(-HISTORY)] })
  }

  /** If the file has no history, assume that every project was off until the file was last written. */
  #read(): { current: Setting; earlier: EarlierSetting[] } {
    const { earlier, ...current } = this.#file.read()
    const until = earlier ? undefined : this.#file.writtenAt
    return { current, earlier: earlier ?? (until === undefined ? [] : [{ ...ALL_OFF, until }]) }
  }
}

function isOnIn({ isOnByDefault, projects }: Setting, project: string | undefined): boolean {
  return (project === undefined ? undefined : projects[keyOf(project)]) ?? isOnByDefault
}
