import { readdir, readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { getMimeType } from 'hono/utils/mime'
import { AsknownError } from '../../model/errors.ts'

/** The page may run only its own scripts, connect only to this server, and never turn a string into markup. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

const GUARDS = {
  'Content-Security-Policy': POLICY,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
}

/** The name of an asset has a hash of its content. */
const FOR_EVER = 'public, max-age=31536000, immutable'

/** The built dashboard's page. Asset URLs are made absolute, since `base` may be served without a trailing slash. */
export async function dashboardPage(base: string): Promise<Response> {
  const page = await readFile(builtPath('index.html'), 'utf8')
  const html = page.replaceAll('"./assets/', () => `"${base}/assets/`)
  return new Response(html, { headers: { ...GUARDS, 'Content-Type': 'text/html; charset=utf-8' } })
}

export async function dashboardAsset(name: string): Promise<Response> {
  if (!(await readdir(builtPath('assets'))).includes(name))
    throw new AsknownError('NOT_FOUND', 'The dashboard has no such file. Load its page again.')
  const type = getMimeType(name) ?? 'application/octet-stream'
  const headers = { ...GUARDS, 'Content-Type': type, 'Cache-Control': FOR_EVER }
  return new Response(new Uint8Array(await readFile(builtPath('assets', name))), { headers })
}

/** This module is bundled into several places in the package, so paths are resolved from `package.json`. */
function builtPath(...path: string[]): string {
  const manifest = createRequire(import.meta.url).resolve('asknown/package.json')
  return join(dirname(manifest), 'dist', 'dashboard', ...path)
}
