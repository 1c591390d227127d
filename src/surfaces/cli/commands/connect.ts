import { Argument, type Command } from 'commander'
import { HOST_NAMES, type HostName } from '../../../integrations/hosts/hosts.ts'
import { addConsentOptions } from '../flags/consent.ts'
import { examples, severalOf } from '../flags/options.ts'

export function addConnect(program: Command): void {
  hostCommand(program, 'connect', 'those that are found')
    .description(
      'Add the MCP server to a host, and hooks if it has them, after showing the change.',
    )
    .option('--agents-md', "also add a short block on using memory to the project's AGENTS.md")
    .addHelpText(
      'after',
      examples('connect', 'connect claude-code --yes', 'connect cursor --local --print'),
    )
    .action(async (names: HostName[], flags, command: Command) => {
      const { connect } = await import('../hosts/connect.ts')
      await connect(names, flags, command)
    })
}

export function addDisconnect(program: Command): void {
  hostCommand(program, 'disconnect', 'all')
    .description('Remove what "connect" added, after showing the change. Memories are kept.')
    .addHelpText('after', examples('disconnect', 'disconnect cursor --local --yes'))
    .action(async (names: HostName[], flags, command: Command) => {
      const { disconnect } = await import('../hosts/disconnect.ts')
      await disconnect(names, flags, command)
    })
}

function hostCommand(program: Command, name: string, fallback: string): Command {
  const hosts = new Argument('[hosts...]', `${HOST_NAMES.join(', ')} (default: ${fallback})`)
  hosts.argParser((word, earlier?: HostName[]) =>
    severalOf(HOST_NAMES)(word.replace(/^gemini$/i, 'gemini-cli'), earlier),
  )
  return addConsentOptions(program.command(name).addArgument(hosts))
    .option('--local', "use the project's files, which can be committed, and not the user's")
    .option('--print', 'show the change, and write nothing')
}
