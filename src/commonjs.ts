import { createRequire } from 'node:module'

// In an ES module that esbuild has bundled, `require` is a stand-in that throws unless there is a global
// one. `pg` and other CommonJS dependencies need it for Node's own modules. Anywhere else it is not defined.
if (typeof require === 'function') globalThis.require ??= createRequire(import.meta.url)
