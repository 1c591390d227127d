import type { Json } from '../../../model/json.ts'
import { isObject } from '../../../model/json.ts'
import { unusable } from './config-file.ts'

export type SettingsPath = readonly (string | number)[]
export type JsonObject = { [name: string]: Json }

/** The text of a settings file. An edit changes no character outside the value that it names. */
export interface SettingsText {
  readonly text: string
  readonly value: JsonObject
  /** Creates missing parents. An index just past the end of a list appends to it. */
  set(path: SettingsPath, value: Json): SettingsText
  remove(path: SettingsPath): SettingsText
  /** How these fields alone would be written at a path, for a person to read or paste. */
  excerpt(path: SettingsPath, fields: JsonObject): string
}

export function valueAt(root: Json | undefined, path: SettingsPath): Json | undefined {
  return path.reduce((value, step) => {
    if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined
    return isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined
  }, root)
}

/** The object at a path, or undefined if it is missing. Throws if it or a parent is not an object. */
export function fieldsAt(settings: SettingsText, path: SettingsPath): JsonObject | undefined {
  if (path.length > 1) fieldsAt(settings, path.slice(0, -1))
  const value = valueAt(settings.value, path)
  if (value === undefined || isObject(value)) return value
  throw misshapen(path, 'an object')
}

export function misshapen(path: SettingsPath, shape: string): Error {
  return unusable(`Its "${path.join('.')}" must be ${shape}. Correct that.`)
}

/** Sets only the fields whose values differ. */
export function withFields(
  settings: SettingsText,
  path: SettingsPath,
  fields: JsonObject,
): SettingsText {
  return Object.entries(fields).reduce((edited, [name, value]) => {
    const isSame = oneLine(valueAt(edited.value, [...path, name]) ?? null) === oneLine(value)
    return isSame ? edited : edited.set([...path, name], value)
  }, settings)
}

/** Removes a top-level object if it is empty and comes last, where `set` would have added it. */
export function withoutEmpty(settings: SettingsText, key: string): SettingsText {
  const value = settings.value[key]
  const isEmpty = isObject(value) && Object.keys(value).length === 0
  return isEmpty && Object.keys(settings.value).at(-1) === key ? settings.remove([key]) : settings
}

/** A value on one line. Strings and lists of them are valid TOML too. */
export function oneLine(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`
  if (!isObject(value)) return JSON.stringify(value)
  const fields = Object.entries(value).map(([name, inner]) => `${oneLine(name)}: ${oneLine(inner)}`)
  return `{${fields.join(', ')}}`
}
