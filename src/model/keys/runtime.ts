import { AsknownError, messageOf } from '../errors.ts'
import { Keys } from './keys.ts'
import { isGenuine } from './signature.ts'

/** Self-tests `node:crypto`. A missing algorithm would otherwise look like a wrong secret or a damaged store. */
export function expectCryptography(): void {
  try {
    const keys = Keys.unwrap(Keys.generate().wrap('probe'), 'probe')
    const sealed = keys?.encrypt('probe') ?? ''
    if (keys?.decrypt(sealed) !== 'probe' || !isGenuine(keys.signer.sign({ format: 'probe' })))
      throw new Error('a wrong result')
  } catch (cause) {
    throw new AsknownError(
      'UNAVAILABLE',
      `This runtime cannot open a store: its HKDF, AES-GCM or Ed25519 fails (${messageOf(cause)}). ` +
        'Use Node, Bun or Deno in a current version, or reach a server with asknown/client.',
      { cause },
    )
  }
}
