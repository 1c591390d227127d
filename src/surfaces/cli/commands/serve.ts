import { type Command, Option } from 'commander'
import { examples, port, repeated, wholeNumber } from '../flags/options.ts'
import type { ServeFlags } from '../servers/serve.ts'

const DEFAULT_PORT = 8473

export function addServe(program: Command): void {
  const option = (flags: string, description: string, variable: string): Option =>
    new Option(flags, description).env(variable)
  program
    .command('serve')
    .description(
      'Serve the store to a team: a dashboard, an HTTP API and MCP, for callers with a token or a JWT.',
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port; 0 takes a free one', port, DEFAULT_PORT)
    .addOption(
      option('--url <url>', "the server's public URL, if it is behind a proxy", 'ASKNOWN_URL'),
    )
    .option(
      '--allow-host <name>',
      'another host name to accept in the Host header; can be repeated',
      repeated,
    )
    .option(
      '--allow-origin <url>',
      'allow browser requests from this origin (CORS); can be repeated',
      repeated,
    )
    .option(
      '--jwt <file>',
      "also accept an identity provider's JWTs, with the settings in this JSON file",
    )
    .option('--rate <count>', 'requests a second for each credential (default: 200)', wholeNumber)
    .option('--burst <count>', 'requests at once for each credential (default: 1000)', wholeNumber)
    .option('--body-bytes <count>', 'the largest body of a request (default: 16 MB)', wholeNumber)
    .option('--no-upkeep', 'leave the daily upkeep to another process')
    .addHelpText(
      'after',
      examples(
        'serve',
        'serve --host 0.0.0.0 --url https://memory.example.com --jwt provider.json',
      ),
    )
    .action(async (flags: ServeFlags, command: Command) => {
      const { serve } = await import('../servers/serve.ts')
      await serve(flags, command)
    })
}
