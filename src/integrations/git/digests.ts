import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import type { AnchorTarget } from '../../model/anchors/anchor.ts'

const DIGEST_CHARACTERS = 22

/** The text of a file or of a symbol in it, with line endings normalised. Undefined if there is no such symbol. */
export async function textOf(
  bytes: Buffer,
  { path, symbol }: AnchorTarget,
): Promise<string | undefined> {
  const text = plain(bytes, 'utf8')
  if (symbol === undefined) return text
  return (await import('../code/symbols.ts')).declarationsOf(symbol, text, path)
}

export async function contentDigestOf(
  bytes: Buffer,
  target: AnchorTarget,
): Promise<string | undefined> {
  // Latin-1 keeps every byte of a file that is not text.
  return digestOf(
    target.symbol === undefined ? plain(bytes, 'latin1') : await textOf(bytes, target),
  )
}

/** A digest that ignores comments and formatting. */
export async function codeDigestOf(
  bytes: Buffer,
  target: AnchorTarget,
): Promise<string | undefined> {
  if (!isUtf8(bytes)) return contentDigestOf(bytes, target)
  const { essenceOf } = await import('../code/essence.ts')
  return digestOf(await essenceOf(plain(bytes, 'utf8'), target.path, target.symbol))
}

function plain(bytes: Buffer, encoding: BufferEncoding): string {
  return bytes
    .toString(encoding)
    .replace(/^(?:\uFEFF|\xEF\xBB\xBF)/, '')
    .replaceAll('\r\n', '\n')
}

function digestOf(text: string | undefined): string | undefined {
  return text === undefined
    ? undefined
    : hash('sha256', text, 'base64url').slice(0, DIGEST_CHARACTERS)
}
