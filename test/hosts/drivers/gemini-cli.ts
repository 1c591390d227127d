import { join } from 'node:path'
import { MODEL_KEY, MODEL_URL } from '../model-server.ts'
import { geminiContent } from '../protocols/gemini-content.ts'
import { writeSettings } from '../settings-file.ts'

export const geminiCli = {
  name: 'gemini-cli',
  npmPackage: '@google/gemini-cli',
  version: '0.72.0',
  protocol: geminiContent,

  env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: MODEL_KEY },

  prepare(home, repo) {
    writeSettings(join(home, '.gemini', 'settings.json'), {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    })
    writeSettings(join(home, '.gemini', 'trustedFolders.json'), { [repo]: 'TRUST_FOLDER' })
  },

  command: ({ modules, prompt, flags }) => [
    process.execPath,
    join(modules, '@google/gemini-cli/bundle/gemini.js'),
    '--model=gemini-2.5-pro',
    '--approval-mode=auto_edit',
    '--allowed-tools=run_shell_command',
    ...flags,
    '--prompt',
    prompt,
  ],

  tools: {
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    edit: (path, { from, to }) => ({
      name: 'replace',
      input: { file_path: path, instruction: 'Edit the file.', old_string: from, new_string: to },
    }),
    mcp: (tool, input) => ({ name: `mcp_asknown_${tool}`, input }),
  },
}
