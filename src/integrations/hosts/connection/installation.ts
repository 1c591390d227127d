import { existsSync, realpathSync } from 'node:fs'

/** How to start this command line with no help from the PATH. */
export type Installation = [node: string, script: string]

/** Homebrew and Snap delete a release's folder when they upgrade it, and keep a link to the next. */
const LASTING_LINKS: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/^\/snap\/([^/]+)\/\d+\//, '/snap/$1/current/'],
]

/** Where npx, pnpm dlx, yarn dlx and bunx unpack a package. */
const RUNNER_CACHE = /[\\/](?:_npx|dlx(?:-\d+)?|bunx-[^\\/]+)[\\/]/

/**
 * Uses the running Node binary, not a version manager's shim. In another folder, a shim could pick a
 * Node release for which the SQLite driver was not built.
 */
export function thisInstallation(): Installation {
  const [, started = ''] = process.argv
  // A link in a bin folder may exist for only one shell session, and pnpm's real path changes with each release.
  const script = started.endsWith('.cjs') ? started : realpathSync(started)
  return [lasting(process.execPath), lasting(script)]
}

export function isTemporary([, script]: Installation): boolean {
  return RUNNER_CACHE.test(script)
}

export function isSameFile(one: string, other: string): boolean {
  return existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other)
}

function lasting(path: string): string {
  const links = LASTING_LINKS.map(([release, link]) => path.replace(release, link))
  return links.find((link) => link !== path && isSameFile(link, path)) ?? path
}
