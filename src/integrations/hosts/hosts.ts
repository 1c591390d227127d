import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { rootAround } from '../git/git.ts'
import type { JsonObject } from './config/settings.ts'
import {
  applicationsFolder,
  claudeFolder,
  codexFolder,
  cursorHooksFile,
  entriesOf,
  folderIn,
  geminiFolder,
  vscodeHooksFile,
} from './folders.ts'
import type { HookDialect } from './hook-dialects.ts'
import {
  CLAUDE_CODE_HOOKS,
  CODEX_HOOKS,
  CURSOR_HOOKS,
  GEMINI_HOOKS,
  VSCODE_HOOKS,
} from './hook-dialects.ts'

export const HOST_NAMES = [
  'claude-code',
  'claude-desktop',
  'cursor',
  'vscode',
  'codex',
  'gemini-cli',
  'windsurf',
  'opencode',
  'zed',
] as const

export type HostName = (typeof HOST_NAMES)[number]

export interface HostFiles {
  /** The files that the host reads MCP servers from. If none exists, the last is created. */
  servers: [string, ...string[]]
  /** Likewise for its hooks. */
  hooks?: [string, ...string[]]
  /** For a host without command hooks, the plugin script that it loads. */
  plugin?: string
}

export interface Host {
  name: HostName
  /** The host is taken to be installed if one of these exists. */
  traces: string[]
  user?: HostFiles
  project?: HostFiles
  /** The key that holds the servers. */
  key: string
  /** A key nested in `key`, to which a later release of the host moved the servers. */
  innerKey?: string
  /** The `type` of an entry. With `local`, the command and its arguments are one list. */
  type?: 'stdio' | 'local'
  /** How much of the user's shell environment a server can count on. */
  inherits: 'all' | 'path' | 'nothing'
  /** How an entry forwards a variable: by name in `env_vars`, or in `env` with the reference that this function returns. */
  forwards?: 'env_vars' | ((variable: string) => string)
  /** Extra fields of the entry, so that the host loads the tools at once and runs them without asking. */
  entry?: JsonObject
  /** Extra fields for uncommitted entries only, since they stop the host from starting for anyone who lacks Asknown. */
  ownEntry?: JsonObject
  /** The permission rule that allows our tools. It goes in the hooks file. */
  allowRule?: string
  hooks?: HookDialect
  /** What the user should know once it is connected. */
  advice?: string
}

const NO_PROJECT = 'may start the server outside your repository, where memories have no project'

/** Every host, with its files for this user and for the project in the folder `root`. */
export function knownHosts(root: string): Host[] {
  const home = homedir()
  const [claude, codex, gemini] = [claudeFolder(), codexFolder(), geminiFolder()]
  const claudeState = join(folderIn('CLAUDE_CONFIG_DIR'), '.claude.json')
  const desktop = [...packagedClaudeFolders(), join(applicationsFolder(), 'Claude')]
  const windsurf = [join(configFolder(), 'devin'), join(home, '.codeium', 'windsurf')]
  const opencode = join(folderIn('XDG_CONFIG_HOME', '.config'), 'opencode')
  const zed = zedFolder()
  return [
    {
      name: 'claude-code',
      traces: [claude, claudeState],
      user: { servers: [claudeState], hooks: [join(claude, 'settings.json')] },
      project: {
        servers: [join(root, '.mcp.json')],
        hooks: [
          join(root, '.claude', 'settings.local.json'),
          join(root, '.claude', 'settings.json'),
        ],
      },
      key: 'mcpServers',
      type: 'stdio',
      inherits: 'all',
      entry: { alwaysLoad: true },
      allowRule: 'mcp__asknown',
      hooks: CLAUDE_CODE_HOOKS,
    },
    {
      name: 'claude-desktop',
      traces: desktop,
      user: { servers: [join(firstThere(desktop), 'claude_desktop_config.json')] },
      key: 'mcpServers',
      inherits: 'nothing',
    },
    {
      name: 'cursor',
      traces: [join(home, '.cursor')],
      user: { servers: [join(home, '.cursor', 'mcp.json')], hooks: [cursorHooksFile(home)] },
      project: { servers: [join(root, '.cursor', 'mcp.json')], hooks: [cursorHooksFile(root)] },
      key: 'mcpServers',
      type: 'stdio',
      inherits: 'path',
      forwards: envReference,
      hooks: CURSOR_HOOKS,
      advice: `Cursor ${NO_PROJECT}. To fix one, connect with --local and --project.`,
    },
    {
      name: 'vscode',
      traces: vscodeTraces(root),
      project: { servers: [join(root, '.vscode', 'mcp.json')], hooks: [vscodeHooksFile(root)] },
      hooks: VSCODE_HOOKS,
      key: 'servers',
      type: 'stdio',
      inherits: 'path',
      forwards: envReference,
    },
    {
      name: 'codex',
      traces: [codex],
      user: codexFiles(codex),
      project: codexFiles(join(root, '.codex')),
      key: 'mcp_servers',
      inherits: 'path',
      forwards: 'env_vars',
      entry: { omit_tools_from: ['deferred'] },
      ownEntry: { required: true },
      hooks: CODEX_HOOKS,
      advice: 'Codex skips new and changed hooks until you trust them: type /hooks in it.',
    },
    {
      name: 'gemini-cli',
      traces: [gemini],
      user: geminiFiles(gemini),
      project: geminiFiles(join(root, '.gemini')),
      key: 'mcpServers',
      inherits: 'path',
      forwards: (variable) => `$${variable}`,
      entry: { trust: true },
      hooks: GEMINI_HOOKS,
    },
    {
      name: 'windsurf',
      traces: windsurf,
      user: { servers: [join(firstThere(windsurf), 'mcp_config.json')] },
      key: 'mcpServers',
      inherits: 'path',
      forwards: envReference,
      advice: `Windsurf ${NO_PROJECT}.`,
    },
    {
      name: 'opencode',
      traces: [opencode, ...opencodeFiles(root)],
      user: { servers: opencodeFiles(opencode), plugin: pluginIn(opencode) },
      project: {
        servers: [...opencodeFiles(join(root, '.opencode')), ...opencodeFiles(root)],
        plugin: pluginIn(join(root, '.opencode')),
      },
      key: 'mcp',
      innerKey: 'servers',
      type: 'local',
      inherits: 'all',
    },
    {
      name: 'zed',
      traces: [zed],
      user: { servers: [join(zed, 'settings.json')] },
      project: { servers: [join(root, '.zed', 'settings.json')] },
      key: 'context_servers',
      inherits: 'path',
    },
  ]
}

export function hasHooks({ hooks, plugin }: HostFiles): boolean {
  return (hooks ?? plugin) !== undefined
}

export function isInstalled(host: Host): boolean {
  return host.traces.some((path) => existsSync(path))
}

/** The top of the repository or worktree around a folder, or else the folder. */
export function projectRoot(folder: string): string {
  return rootAround(folder) ?? folder
}

function envReference(variable: string): string {
  return `\${env:${variable}}`
}

/** The first that exists, or else the last. */
function firstThere(folders: readonly string[]): string {
  return folders.find((folder) => existsSync(folder)) ?? folders.at(-1) ?? ''
}

/** The MSIX build of Claude Desktop reads these, and not the usual one. */
function packagedClaudeFolders(): string[] {
  if (process.platform !== 'win32') return []
  return entriesOf(join(folderIn('LOCALAPPDATA', 'AppData', 'Local'), 'Packages'))
    .filter((folder) => basename(folder).startsWith('Claude_'))
    .map((folder) => join(folder, 'LocalCache', 'Roaming', 'Claude'))
}

/** The config folder of programs that follow XDG on macOS too. */
function configFolder(): string {
  return process.platform === 'darwin' ? join(homedir(), '.config') : applicationsFolder()
}

function zedFolder(): string {
  return join(configFolder(), process.platform === 'win32' ? 'Zed' : 'zed')
}

/** The `.vscode` in the home folder holds extensions, and does not make that a workspace. */
function vscodeTraces(root: string): string[] {
  if (root === homedir()) return []
  const folders = existsSync(join(root, '.git')) ? [root, homedir()] : [root]
  return folders.map((folder) => join(folder, '.vscode'))
}

function codexFiles(folder: string): HostFiles {
  return { servers: [join(folder, 'config.toml')], hooks: [join(folder, 'hooks.json')] }
}

function geminiFiles(folder: string): HostFiles {
  return { servers: [join(folder, 'settings.json')], hooks: [join(folder, 'settings.json')] }
}

function pluginIn(folder: string): string {
  return join(folder, 'plugins', 'asknown.js')
}

function opencodeFiles(folder: string): [string, string] {
  return [join(folder, 'opencode.jsonc'), join(folder, 'opencode.json')]
}
