import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'

const NPM_FLAGS = ['--ignore-scripts', '--no-audit', '--no-fund']

/** Installs a host's pinned version unless it is there, and returns its `node_modules`. */
export async function install({ name, npmPackage, version }) {
  const root = process.env.ASKNOWN_TEST_HOSTS ?? 'node_modules/.cache/hosts'
  const folder = resolve(root, `${name}-${version}`)
  if (!existsSync(folder)) {
    mkdirSync(root, { recursive: true })
    // The folder gets its name last, so an interrupted install is never taken for a whole one.
    const partial = mkdtempSync(`${folder}-partial-`)
    try {
      const args = ['install', '--prefix', partial, ...NPM_FLAGS, `${npmPackage}@${version}`]
      await promisify(execFile)('npm', args, { cwd: partial })
      if (!existsSync(folder)) renameSync(partial, folder)
    } finally {
      rmSync(partial, { recursive: true, force: true })
    }
  }
  return join(folder, 'node_modules')
}
