import { once } from 'node:events'
import { createReadStream, existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { Duplex, PassThrough, Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import { AsknownError, codeOf } from '../../model/errors.ts'
import { toJsonLine } from '../../model/json.ts'
import { writeWhole } from '../sqlite/whole-file.ts'

/** Who can open an encrypted backup: the holders of age keys, or whoever knows a passphrase. */
export interface Lock {
  recipients?: string[]
  passphrase?: string
}

export interface Unlocking {
  /** The text of an age identity file. */
  identity?: string
  passphrase?: string
}

const AGE_MAGIC = 'age-encryption.org/'

/** Writes JSON Lines, compressed and then encrypted. The file appears whole or not at all. */
export async function writeRecords<T>(
  path: string,
  lock: Lock,
  produce: (put: (record: object) => Promise<void>) => Promise<T>,
): Promise<T> {
  if (existsSync(path)) {
    throw new AsknownError('CONFLICT', `${path} exists already. Give the backup a new name.`)
  }
  const encrypt = await encrypter(lock)
  const lines = new PassThrough()
  const written = writeWhole(path, (file) => pipeline(lines, createGzip(), encrypt, file))
  const failed = new AbortController()
  written.catch((error: unknown) => failed.abort(error))
  const put = async (record: object): Promise<void> => {
    if (lines.write(`${toJsonLine(record)}\n`)) return
    await once(lines, 'drain', { signal: failed.signal }).catch(() => written)
  }
  const produced = produce(put).then((result) => {
    lines.end()
    return result
  })
  try {
    const [, result] = await Promise.all([written, produced])
    return result
  } finally {
    lines.destroy()
    await Promise.allSettled([written, produced])
  }
}

/** Yields a backup's records. The checksums are at the end, so only a complete read proves that the file is intact. */
export async function* readRecords(path: string, unlocking: Unlocking): AsyncGenerator<unknown> {
  const text = createGunzip()
  pipeline(await plainBytes(path, unlocking), text).catch(() => {})
  try {
    for await (const line of createInterface({ input: text })) yield JSON.parse(line)
  } catch (cause) {
    const remedy = 'Give a file that "backup" wrote, as it was written.'
    throw new AsknownError('CORRUPT', `${path} is cut off, damaged or not a backup. ${remedy}`, {
      cause,
    })
  } finally {
    text.destroy()
  }
}

async function encrypter({ recipients = [], passphrase }: Lock): Promise<Duplex> {
  if (recipients.length === 0 && passphrase === undefined) return new PassThrough()
  const age = new (await import('age-encryption')).Encrypter()
  if (passphrase !== undefined) age.setPassphrase(passphrase)
  try {
    for (const recipient of recipients) age.addRecipient(recipient.trim())
  } catch {
    const remedy = 'Give a public key that starts with age1, as age-keygen prints it.'
    throw new AsknownError(
      'INVALID_INPUT',
      `recipients: one is not a valid age recipient. ${remedy}`,
    )
  }
  return Duplex.from(async function* (bytes: AsyncIterable<Uint8Array>) {
    yield* await age.encrypt(Readable.toWeb(Readable.from(bytes)))
  })
}

async function plainBytes(path: string, { identity, passphrase }: Unlocking): Promise<Readable> {
  const start = await buffer(createReadStream(path, { end: AGE_MAGIC.length - 1 })).catch(
    (cause) => {
      const message = `${path} cannot be read (${codeOf(cause)}). Check the path.`
      throw new AsknownError('INVALID_INPUT', message, { cause })
    },
  )
  if (start.toString() !== AGE_MAGIC) return createReadStream(path)
  const file = createReadStream(path)
  try {
    const age = new (await import('age-encryption')).Decrypter()
    if (passphrase !== undefined) age.addPassphrase(passphrase)
    for (const key of identity?.match(/^\s*AGE-SECRET-KEY-\S+/gm) ?? []) age.addIdentity(key.trim())
    return Readable.from(await age.decrypt(Readable.toWeb(file)))
  } catch {
    file.destroy()
    const given = identity === undefined && passphrase === undefined ? '' : ', and not for this key'
    const remedy = 'Give its passphrase, or the identity of one of its recipients.'
    throw new AsknownError('INVALID_INPUT', `${path} is encrypted${given}. ${remedy}`)
  }
}
