import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { scratchFolder } from '../support/store.ts'
import * as adk from './frameworks/adk.ts'
import * as aiSdk from './frameworks/ai-sdk.ts'
import * as anthropic from './frameworks/anthropic.ts'
import * as langchain from './frameworks/langchain.ts'
import * as llamaindex from './frameworks/llamaindex.ts'
import * as openaiAgents from './frameworks/openai-agents.ts'
import { Script } from './frameworks/script.ts'

const ROOT = join(import.meta.dirname, '../..')
const PAGE = readFileSync(join(ROOT, 'docs/frameworks.md'), 'utf8')
const [OPENING, ...SNIPPETS] = [...PAGE.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code)
const TOLD = 'My parrot is called Biscuit.'

/** By the subpath that a snippet imports: its scripted model, and the type of that. */
const MODELS = {
  langgraph: [langchain, "import('@langchain/core/language_models/chat_models').BaseChatModel"],
  'ai-sdk': [aiSdk, "Parameters<typeof import('ai').wrapLanguageModel>[0]['model']"],
  'openai-agents': [openaiAgents, "import('@openai/agents').Model"],
  adk: [adk, "import('@google/adk').BaseLlm"],
  llamaindex: [llamaindex, "import('llamaindex').ToolCallLLM"],
  anthropic: [anthropic, "import('@anthropic-ai/sdk').Anthropic"],
}
const subpathOf = (snippet) => snippet.match(/'asknown\/(.*)'/)[1]

/** A project in which the built package and the frameworks are installed. */
function project() {
  const folder = scratchFolder()
  const modules = join(folder, 'node_modules')
  mkdirSync(modules)
  for (const name of readdirSync(join(ROOT, 'node_modules')))
    symlinkSync(join(ROOT, 'node_modules', name), join(modules, name))
  symlinkSync(ROOT, join(modules, 'asknown'))
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  return folder
}

function write(folder, name, snippet) {
  const [, type] = MODELS[subpathOf(snippet)]
  const given = `declare const user: string, thread: string, text: string, model: ${type}, anthropic: ${type}`
  const opening = OPENING.replace("'./memory'", JSON.stringify(join(folder, 'memory')))
  const file = join(folder, `${name}.ts`)
  writeFileSync(
    file,
    ["import * as z from 'zod'", given, opening, snippet, 'await store.close()'].join('\n'),
  )
  return file
}

it.each(
  SNIPPETS.map((snippet) => [
    snippet.match(/{ (.*) } from 'asknown/)[1],
    subpathOf(snippet),
    snippet,
  ]),
)('has a snippet that remembers: %s of %s', async (names, subpath, snippet) => {
  onTestFinished(vi.unstubAllGlobals)
  const folder = project()
  const script = new Script()
  const model = MODELS[subpath][0].modelOf(script)
  const run = async (code, user, thread, text, command) => {
    if (subpath === 'anthropic') script.willCall('memory', { path: '/memories/pets', ...command })
    for (const [name, value] of Object.entries({ user, thread, text, model, anthropic: model }))
      vi.stubGlobal(name, value)
    await import(write(folder, thread, code))
    return script.last
  }
  // A retriever only reads, so the middleware before it does the telling.
  const telling = names === 'AsknownRetriever' ? SNIPPETS[0] : snippet
  await run(telling, 'alice', 'one', TOLD, { command: 'create', file_text: TOLD })
  expect(await run(snippet, 'alice', 'two', 'My parrot?', { command: 'view' })).toContain('Biscuit')
  expect(await run(snippet, 'bob', 'three', 'My parrot?', { command: 'view' })).not.toContain(
    'Biscuit',
  )
})

it('has snippets for every adapter, whose types fit', () => {
  expect(new Set(SNIPPETS.map(subpathOf))).toEqual(new Set(Object.keys(MODELS)))
  const cwd = project()
  const files = SNIPPETS.map((snippet, at) => write(cwd, `snippet-${at}`, snippet))
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node'
  const { status, stdout } = spawnSync('node_modules/.bin/tsc', [...flags.split(' '), ...files], {
    cwd,
    encoding: 'utf8',
  })
  expect(status, stdout).toBe(0)
})

it('names the versions that are tested', () => {
  const named = [...PAGE.split('\n## ')[0].matchAll(/`([@\w/-]+)` (\d+\.\d+)/g)]
  const installed = named.map(([, name]) => {
    const { version } = JSON.parse(
      readFileSync(join(ROOT, 'node_modules', name, 'package.json'), 'utf8'),
    )
    return `\`${name}\` ${version.split('.', 2).join('.')}`
  })
  expect(named.map(([all]) => all)).toEqual(installed)
  expect(installed.length).toBeGreaterThanOrEqual(Object.keys(MODELS).length)
})
