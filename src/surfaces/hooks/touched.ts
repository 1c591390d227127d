import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { fieldsOf, filesNamedIn, textOf } from '../../integrations/transcripts/tool-calls.ts'
import type { HookEvent } from './event.ts'

const SHELLS = /^(?:Bash|PowerShell|Shell|run_shell_command|run_in_terminal|exec_command)$/i

/** Programs that only print files. */
const READERS =
  /^(?:cat|bat|head|tail|sed|nl|less|more|grep|rg|wc|cut|sort|ls|cd|type|get-content)$/i

const TOKEN = /'[^']*'|"[^"]*"|[;&|\n]+|[^\s;&|<>'"]+/g
const LONGEST_COMMAND = 4000

/** The absolute paths of the files that a tool has read or changed, also through the shell. */
export function filesTouchedBy(event: HookEvent): string[] {
  const named = filesNamedIn(event.tool_input).map((path) => resolve(event.cwd ?? '', path))
  return [...new Set([...named, ...commandsOf(event).flatMap(({ files }) => files)])]
}

/** Whether the tool call is a shell command that only prints files. */
export function onlyPrintsFiles(event: HookEvent): boolean {
  const commands = commandsOf(event)
  const isPlain = !/[$`~*]/.test(lineOf(event))
  return (
    isPlain &&
    commands.some(({ files }) => files.length > 0) &&
    commands.every(({ program }) => READERS.test(program))
  )
}

function lineOf({ tool_name: tool = '', tool_input: input }: HookEvent): string {
  const { command, cmd = command } = fieldsOf(input)
  const line = Array.isArray(cmd) ? cmd.at(-1) : cmd
  return (SHELLS.test(tool) && textOf(line)?.slice(0, LONGEST_COMMAND)) || ''
}

/** Each command in a shell line, with those of its arguments that are existing paths. */
function commandsOf(event: HookEvent): { program: string; files: string[] }[] {
  const { workdir, working_directory: given = workdir } = fieldsOf(event.tool_input)
  let folder = resolve(event.cwd ?? '', textOf(given) ?? '')
  const commands: string[][] = [[]]
  for (const token of lineOf(event).match(TOKEN) ?? []) {
    if (/^[;&|\n]/.test(token)) commands.push([])
    else commands.at(-1)?.push(token.replace(/^(['"])(.*)\1$/s, '$2'))
  }
  return commands.flatMap(([program, ...words]) => {
    if (program === 'cd') folder = resolve(folder, words[0] ?? '')
    const files = words.map((word) => resolve(folder, word)).filter((path) => existsSync(path))
    return program === undefined ? [] : { program, files: program === 'cd' ? [] : files }
  })
}
