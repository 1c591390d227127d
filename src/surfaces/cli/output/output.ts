import { once } from 'node:events'
import type { Command } from 'commander'
import { escaped } from '../../../model/json.ts'
import { printable } from '../../../model/text/printable.ts'

/** Control characters that `JSON.stringify` leaves unescaped and a terminal would interpret. */
const UNSAFE_IN_JSON = /[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g

/** Prints a result. All output is sanitised in this file, so that stored text cannot send escape sequences to the terminal. */
export function show<T>(command: Command, result: T, describe: (result: T) => string): void {
  const text = command.optsWithGlobals().json ? toJson(result) : printable(describe(result))
  process.stdout.write(`${text}\n`)
}

/** Streams output of any size, with backpressure. Stops early if the reader closes the pipe, as `head` does. */
export async function printLines(lines: AsyncIterable<string>): Promise<void> {
  for await (const line of lines) {
    if (!process.stdout.writable) return
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain').catch(() => {})
  }
}

/** Prints a remark before the result. With --json or --prompt it goes to standard error, to keep the result parseable. */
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
