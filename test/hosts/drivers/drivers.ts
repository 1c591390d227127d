import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { geminiCli } from './gemini-cli.ts'
import { opencode } from './opencode.ts'

/**
 * A driver says how to install, set up and start one host, which protocol the host speaks to its
 * model, and which of its tools takes each kind of step. It allows the host's own tools and no MCP
 * tool, so a conversation shows whether `asknown connect` allowed those.
 */
export const DRIVERS = [claudeCode, codex, geminiCli, opencode]
