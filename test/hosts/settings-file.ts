import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

/** Writes text as it is and anything else as JSON, in a folder that need not exist yet. */
export function writeSettings(path, settings) {
  const text = typeof settings === 'string' ? settings : JSON.stringify(settings, null, 2)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, `${text}\n`)
}
