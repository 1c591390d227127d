import { hash } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { SettingsFile } from './settings-file.ts'

const switches = z.object({
  /** For a project that has no switch of its own, and for work outside any. */
  isOnByDefault: z.boolean().default(true),
  /** By a hash of the name, so that the file does not list where its owner works. */
  projects: z.record(z.string(), z.boolean()).default({}),
})

const keyOf = (project: string): string => hash('sha256', project, 'base64url')

/** In which projects this machine's agents may capture and recall. */
export class Switches {
  readonly #file: SettingsFile<typeof switches>

  constructor(folder: string) {
    this.#file = new SettingsFile(join(folder, 'switches.json'), switches)
  }

  isOn(project: string | undefined): boolean {
    const { isOnByDefault, projects } = this.#file.read()
    return (project === undefined ? undefined : projects[keyOf(project)]) ?? isOnByDefault
  }

  expectOn(project: string | undefined): void {
    if (this.isOn(project)) return
    const remedy = 'Go on without it. The user can run "asknown on".'
    throw new AsknownError('FORBIDDEN', `Memory is switched off here. ${remedy}`)
  }

  set(project: string, isOn: boolean): void {
    const before = this.#file.read()
    this.#file.write({ ...before, projects: { ...before.projects, [keyOf(project)]: isOn } })
  }

  /** A project that was switched off by itself stays off. */
  setAll(isOn: boolean): void {
    const off = Object.entries(this.#file.read().projects).filter(([, wasOn]) => !wasOn)
    this.#file.write({ isOnByDefault: isOn, projects: Object.fromEntries(off) })
  }
}
