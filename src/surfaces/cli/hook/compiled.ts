import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'
import { cacheFolder, dropUnused } from '../../../integrations/machine/cache.ts'

interface Compiled<Exports> {
  exports: Exports
  /** Writes the code compiled so far to the cache, unless the cache was already valid. */
  keep(): void
}

/**
 * Loads a CommonJS bundle with V8's code cache from an earlier run. (Node's own compile cache needs Node 22.) V8
 * validates only its version and the source's length, so the cache file's name includes the inode and mtime.
 */
export function loadCompiled<Exports>(file: string): Compiled<Exports> {
  const { ino, mtimeMs } = statSync(file)
  const name = [process.version, ino, mtimeMs].join('-')
  const cache = join(cacheFolder('compiled'), name)
  const cachedData = orNothing(() => readFileSync(cache))
  const script = new Script(Module.wrap(readFileSync(file, 'utf8')), { filename: file, cachedData })
  const module = { exports: {} as Exports }
  script.runInThisContext()(module.exports, createRequire(file), module, file, dirname(file))
  const keep = (): void => {
    mkdirSync(dirname(cache), { recursive: true, mode: 0o700 })
    dropUnused(dirname(cache))
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { mode: 0o600 })
    renameSync(`${cache}.${process.pid}`, cache)
  }
  const isKept = cachedData !== undefined && !script.cachedDataRejected
  return { exports: module.exports, keep: () => void (isKept || orNothing(keep)) }
}

/** The cache is only an optimisation, so failures to read or write it are ignored. */
function orNothing<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
