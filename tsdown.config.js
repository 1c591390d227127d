import license from 'rollup-plugin-license'
import { defineConfig } from 'tsdown'

const ADAPTERS = ['adk', 'ai-sdk', 'anthropic', 'langgraph', 'llamaindex', 'openai-agents']

/** A schema that nothing in the hook uses need not be made as it starts. */
const SCHEMA_MAKERS = 'z listOf prose filled countUpTo fieldsOf smallJson pageOf someOf'.split(' ')

/** What a hook seldom needs lies in scripts of its own. It never prepares a model. */
const BESIDE_THE_HOOK = {
  stemmers: 'src/model/text/stemmers.ts',
  'common-words': 'src/model/text/common-words.ts',
  redaction: 'src/model/secrets/redaction.ts',
}
const NOT_IN_THE_HOOK = /[\\/](?:stemmers|common-words|redaction|prepare)\.ts$/

/** Large packages, which the command line shares with the library. */
const SELDOM_USED = [
  'unpdf',
  'mammoth',
  'globby',
  'postcss-safe-parser',
  'undici',
  'age-encryption',
  'city-timezones',
]

const shared = { target: 'node20.19', fixedExtension: false }
const commandLine = {
  ...shared,
  outDir: 'dist/cli',
  dts: false,
  deps: {
    alwaysBundle: (id) => !SELDOM_USED.includes(id),
    neverBundle: ['pg-native', ...SELDOM_USED],
    onlyBundle: false,
  },
}

/** Where a module that is not bundled will be found. */
const scriptFor = (extension) => (id) => id.replace(/.*[\\/]([\w-]+)\.ts$/, `./$1.${extension}`)

function commentsOnOwnLines(_, bundle) {
  for (const chunk of Object.values(bundle))
    if (chunk.fileName.endsWith('.d.ts')) chunk.code = chunk.code.replaceAll('; /**', ';\n/**')
}

export default defineConfig([
  // The library imports its dependencies, so that an application can share and update them. It bundles
  // the development ones: those that the index depends on, and large ones of which it uses little.
  {
    ...shared,
    entry: ['index', 'server', 'client', 'outbox', 'commonjs', ...ADAPTERS].map(
      (name) => `src/${name}.ts`,
    ),
    dts: true,
    deps: { onlyBundle: false },
    outputOptions: { polyfillRequire: false },
    // The printer puts a short doc comment at the end of the line before, where editors do not find it.
    plugins: [
      { name: 'doc-comments', generateBundle: commentsOnOwnLines },
      license({ thirdParty: { output: 'dist/THIRD-PARTY-LICENSES.txt' } }),
    ],
  },

  // The command line carries its own, because loading them file by file triples its start-up.
  {
    ...commandLine,
    entry: { run: 'src/surfaces/cli/run.ts', writes: 'src/surfaces/hooks/writes.ts' },
    // Merged into an entry, shared code can be asked for before it is there.
    inputOptions: { preserveEntrySignatures: 'strict', experimental: { chunkOptimization: false } },
    // Its main file is UMD, whose requires a bundler cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    plugins: [license({ thirdParty: { output: 'dist/cli/THIRD-PARTY-LICENSES.txt' } })],
  },

  // The hook is one small script, which can be run from V8's cache of compiled code.
  {
    ...commandLine,
    entry: { hook: 'src/surfaces/cli/hook/hook-main.ts' },
    format: 'cjs',
    treeshake: { manualPureFunctions: SCHEMA_MAKERS },
    minify: true,
    deps: { ...commandLine.deps, neverBundle: ['pg', 'undici', NOT_IN_THE_HOOK] },
    outputOptions: { codeSplitting: false, dynamicImportInCjs: false, paths: scriptFor('cjs') },
  },
  { ...commandLine, entry: BESIDE_THE_HOOK, format: 'cjs', minify: true },

  // What chooses between those two is CommonJS, which Node starts sooner.
  {
    ...commandLine,
    entry: 'src/surfaces/cli/main.ts',
    format: 'cjs',
    deps: { ...commandLine.deps, neverBundle: [/[\\/](?:run|writes)\.ts$/] },
    outputOptions: { paths: scriptFor('js') },
  },
])
