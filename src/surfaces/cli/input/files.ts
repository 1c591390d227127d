import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import untildify from 'untildify'
import { AsknownError, messageOf } from '../../../model/errors.ts'

/** The bytes of a file that an argument names, or of standard input for `-`. */
export async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(untildify(file))
  } catch (cause) {
    unreadable(file, cause)
  }
}

export function unreadable(file: string, cause: unknown): never {
  const message = `${file} cannot be read (${messageOf(cause)}). Name a file that can.`
  throw new AsknownError('INVALID_INPUT', message, { cause })
}

export function textIn(file: string): Promise<string> {
  return text(bytesOf(file))
}

/** The caller must validate the value's shape. */
export async function jsonIn<T>(file: string, remedy: string): Promise<T> {
  const saved = await textIn(file)
  try {
    return JSON.parse(saved)
  } catch {
    throw new AsknownError('INVALID_INPUT', `${file} is not JSON. ${remedy}`)
  }
}

/** Like `jsonIn`, for the saved output of an asknown command. */
export function outputIn<T>(file: string, command: string): Promise<T> {
  return jsonIn(file, `Give what "${command}" printed, saved as UTF-8.`)
}
