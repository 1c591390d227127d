import { unusable } from './config-file.ts'
import { JsonSettings } from './json-settings.ts'
import type { SettingsText } from './settings.ts'
import { TomlSettings } from './toml-settings.ts'

export function parseSettings(path: string, text: string): SettingsText {
  try {
    return path.endsWith('.toml') ? new TomlSettings(text) : new JsonSettings(text)
  } catch (error) {
    // Both parsers recurse.
    throw error instanceof RangeError ? unusable('It is nested too deeply. Correct that.') : error
  }
}
