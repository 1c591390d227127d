import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser'
import { canonical, isObject, type Json } from '../../../model/json.ts'
import { unusable } from './config-file.ts'
import {
  type JsonObject,
  oneLine,
  type SettingsPath,
  type SettingsText,
  valueAt,
} from './settings.ts'
import { endOfLine, lineEndOf, splice, withBlock, withoutBlock } from './splice.ts'

interface Part {
  path: SettingsPath
  node: AST.TOMLTable | AST.TOMLKeyValue
}

/** TOML has many ways to write one table, so each edit is verified by parsing the result and comparing values. */
export class TomlSettings implements SettingsText {
  readonly text: string
  readonly value: JsonObject
  readonly #parts: Part[]

  constructor(text: string) {
    const program = parse(text)
    this.text = text
    this.value = getStaticTOMLValue(program) as JsonObject
    this.#parts = program.body[0].body.flatMap((node) => partsOf(node, []))
  }

  set(path: SettingsPath, value: Json): SettingsText {
    return this.#verified(this.#spliced(path, value), path, value)
  }

  remove(path: SettingsPath): SettingsText {
    const within = this.#parts.filter((part) => startsWith(part.path, path))
    const outermost = within.filter(
      ({ node }) =>
        node.parent.type !== 'TOMLInlineTable' && !within.some((part) => part.node === node.parent),
    )
    const text = outermost.reduceRight(
      (rest, { node }) => withoutBlock(rest, ...node.range),
      this.text,
    )
    return this.#verified(text, path, undefined)
  }

  excerpt(path: SettingsPath, fields: JsonObject): string {
    const lines = Object.entries(fields).map(([name, value]) => `${name} = ${oneLine(value)}`)
    return [`[${path.join('.')}]`, ...lines].join('\n')
  }

  #spliced(path: SettingsPath, value: Json): string {
    const { text } = this
    const node = this.#find(path)
    if (node?.type === 'TOMLKeyValue') return splice(text, ...node.value.range, oneLine(value))
    if (isObject(value)) return withBlock(text, this.excerpt(path, value))
    const end = endOfLine(text, this.#find(path.slice(0, -1))?.range[1] ?? text.length)
    return splice(text, end, end, `${lineEndOf(text)}${path.at(-1)} = ${oneLine(value)}`)
  }

  #find(path: SettingsPath): Part['node'] | undefined {
    return this.#parts.find((part) => canonical(part.path) === canonical(path))?.node
  }

  #verified(text: string, path: SettingsPath, value: Json | undefined): SettingsText {
    const refusal = unusable(
      `Its "${path.slice(0, 2).join('.')}" cannot be edited safely in the form that it has. ` +
        'Give each server a [table] of its own.',
    )
    try {
      const edited = new TomlSettings(text)
      const isSet = canonical([valueAt(edited.value, path)]) === canonical([value])
      const rest = (settings: SettingsText): string => canonical(apart(settings.value, path) ?? {})
      if (isSet && rest(edited) === rest(this)) return edited
    } catch (cause) {
      refusal.cause = cause
    }
    throw refusal
  }
}

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' })
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    throw unusable(`It is not valid TOML (line ${error.lineNumber}). Correct that.`)
  }
}

function partsOf(node: Part['node'], parent: SettingsPath): Part[] {
  const isTable = node.type === 'TOMLTable'
  const path = isTable ? node.resolvedKey : [...parent, ...getStaticTOMLValue(node.key)]
  const holder = isTable ? node : node.value
  const body = 'body' in holder ? holder.body : []
  return [{ path, node }, ...body.flatMap((inner) => partsOf(inner, path))]
}

function startsWith(path: SettingsPath, prefix: SettingsPath): boolean {
  return prefix.every((step, at) => path[at] === step)
}

/** A value without the entry at a path, and without any parent tables that this leaves empty. */
function apart(value: Json | undefined, [step, ...rest]: SettingsPath): Json | undefined {
  if (step === undefined) return undefined
  if (!isObject(value)) return value
  const { [step]: inner, ...others } = value
  const kept = apart(inner, rest)
  if (kept !== undefined) return { ...others, [step]: kept }
  return Object.keys(others).length > 0 ? others : undefined
}
