import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { quote } from 'shlex'
import { MODEL_KEY, MODEL_URL } from '../model-server.ts'
import { openaiResponses } from '../protocols/openai-responses.ts'
import { writeSettings } from '../settings-file.ts'
import { trustCodexHooks } from './codex-trust.ts'

const configFor = (repo) => `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "${MODEL_URL}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"

[analytics]
enabled = false

[feedback]
enabled = false

[projects.${JSON.stringify(repo)}]
trust_level = "trusted"`

const shell = (cmd) => ({ name: 'exec_command', input: { cmd } })

export const codex = {
  name: 'codex',
  npmPackage: '@openai/codex',
  version: '0.177.4',
  protocol: openaiResponses,

  env: { SCRIPTED_API_KEY: MODEL_KEY },

  prepare: (home, repo) => writeSettings(join(home, '.codex', 'config.toml'), configFor(repo)),
  trustHooks: trustCodexHooks,

  command: ({ modules, prompt, flags }) => [
    process.execPath,
    join(modules, '@openai/codex/bin/codex.js'),
    'exec',
    '--sandbox=workspace-write',
    ...flags,
    prompt,
  ],

  tools: {
    // Codex has no tool for reading a file.
    read: (path, repo) => shell(`cat ${quote(relative(repo, path))}`),
    shell,
    edit: (path, change, repo) => ({ name: 'apply_patch', input: patchFor(path, change, repo) }),
    mcp: (tool, input) => ({ namespace: 'mcp__asknown', name: tool, input }),
  },
}

/** A patch replaces whole lines, so this one replaces the file's every line. */
function patchFor(path, { from, to }, repo) {
  const before = readFileSync(path, 'utf8').replace(/\n$/, '')
  const after = before.replace(from, () => to)
  return [
    '*** Begin Patch',
    `*** Update File: ${relative(repo, path)}`,
    '@@',
    ...before.split('\n').map((line) => `-${line}`),
    ...after.split('\n').map((line) => `+${line}`),
    '*** End Patch',
  ].join('\n')
}
