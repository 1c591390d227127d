#!/usr/bin/env node
import { join } from 'node:path'
import { loadCompiled } from './hook/compiled.ts'
import { hookFlagsIn } from './hook/hook-flags.ts'
import type * as Hook from './hook/hook-main.ts'

// A host waits for the hook at every prompt, so the hook has its own small bundle, without the other commands.
const flags = hookFlagsIn(process.argv.slice(2))
if (flags) {
  const { exports, keep } = loadCompiled<typeof Hook>(join(import.meta.dirname, 'hook.cjs'))
  const loadWrites = () => import('../hooks/writes.ts')
  void exports.runHook(flags, loadWrites).then((isTypical) => isTypical && keep())
} else {
  void import('./run.ts').then(({ run }) => run())
}
