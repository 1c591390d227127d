import { join } from 'node:path'
import { MODEL_KEY, MODEL_URL } from '../model-server.ts'
import { openaiChat } from '../protocols/openai-chat.ts'
import { writeSettings } from '../settings-file.ts'

export const opencode = {
  name: 'opencode',
  npmPackage: 'opencode-ai',
  version: '1.19.5',
  protocol: openaiChat,

  env: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // Before it loads a plugin, OpenCode installs a package, and retries for 70 s if it is offline.
    npm_config_offline: 'true',
  },

  prepare(home) {
    writeSettings(join(home, '.config', 'opencode', 'opencode.json'), {
      model: 'scripted/scripted',
      share: 'disabled',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${MODEL_URL}/v1`, apiKey: MODEL_KEY },
          models: { scripted: {} },
        },
      },
    })
  },

  // OpenCode would put quotation marks around a prompt that came as an argument.
  readsPromptFromInput: true,
  command: ({ modules, flags }) => [
    join(modules, `opencode-linux-${process.arch}`, 'bin', 'opencode'),
    'run',
    ...flags,
  ],

  tools: {
    read: (path) => ({ name: 'read', input: { filePath: path } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Runs a command' } }),
    edit: (path, { from, to }) => ({
      name: 'edit',
      input: { filePath: path, oldString: from, newString: to },
    }),
    mcp: (tool, input) => ({ name: `asknown_${tool}`, input }),
  },
}
