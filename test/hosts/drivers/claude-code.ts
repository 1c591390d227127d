import { join } from 'node:path'
import { MODEL_KEY, MODEL_URL } from '../model-server.ts'
import { anthropicMessages } from '../protocols/anthropic-messages.ts'
import { writeSettings } from '../settings-file.ts'

export const claudeCode = {
  name: 'claude-code',
  npmPackage: '@anthropic-ai/claude-code',
  version: '2.1.358',
  protocol: anthropicMessages,

  env: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: MODEL_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  },

  prepare(home) {
    writeSettings(join(home, '.claude.json'), { hasCompletedOnboarding: true })
    writeSettings(join(home, '.claude', 'settings.json'), {})
  },

  command: ({ modules, prompt, flags }) => [
    join(modules, `@anthropic-ai/claude-code-linux-${process.arch}`, 'claude'),
    '--allowedTools=Read,Edit,Write,Bash',
    ...flags,
    '--print',
    prompt,
  ],

  tools: {
    read: (path) => ({ name: 'Read', input: { file_path: path } }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    edit: (path, { from, to }) => ({
      name: 'Edit',
      input: { file_path: path, old_string: from, new_string: to },
    }),
    mcp: (tool, input) => ({ name: `mcp__asknown__${tool}`, input }),
  },
}
