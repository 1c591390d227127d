import { once } from 'node:events'
import type { Command } from 'commander'
import { escaped } from '../../../model/json.ts'
import { printable } from '../../../model/text/printable.ts'

/** What JSON leaves raw and a terminal would act on. */
const UNSAFE_IN_JSON = /[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g

/** The only way to standard output, so that no stored text can send the terminal an escape. */
export function show<T>(command: Command, result: T, describe: (result: T) => string): void {
  const text = command.optsWithGlobals().json ? toJson(result) : printable(describe(result))
  process.stdout.write(`${text}\n`)
}

/** For output of any size. It ends early if its reader does, as `head` will. */
export async function printLines(lines: AsyncIterable<string>): Promise<void> {
  for await (const line of lines) {
    if (!process.stdout.writable) return
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain').catch(() => {})
  }
}

/** A remark before the result. It keeps out of a result that a program will read. */
export function aside(command: Command, message: string): void {
  const { json, prompt } = command.optsWithGlobals()
  const stream = json || prompt ? process.stderr : process.stdout
  stream.write(`${printable(message)}\n`)
}

export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`)
}

export function toJson(value: unknown): string {
  return escaped(JSON.stringify(value, null, 2), UNSAFE_IN_JSON)
}

export function toPrintableLine(value: unknown): string {
  return escaped(JSON.stringify(value), UNSAFE_IN_JSON)
}
