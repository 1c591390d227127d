import { CommanderError } from 'commander'
import { AsknownError, codeOf } from '../../model/errors.ts'
import { warn } from './output/output.ts'
import { createProgram } from './program.ts'
import { actingAgent } from './store/session.ts'

const FAILURE = 1
const WRONG_USAGE = 2

const asAgent = (host: string): string =>
  `This ran as the agent ${host}, so leave it to the user. A person who typed it here can add --owner.`

/** Runs the command in `process.argv`, and sets the exit code. */
export async function run(): Promise<void> {
  // A reader such as `head` may close the pipe, which is not a failure. The error code differs by platform.
  process.stdout.on('error', (error) => {
    if (!['EPIPE', 'EOF', 'ENOTCONN'].some((code) => code === codeOf(error))) throw error
  })

  const program = createProgram()
  try {
    await program.parseAsync()
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE
    } else if (error instanceof AsknownError) {
      const { code } = error
      const agent = code === 'FORBIDDEN' && actingAgent(program)
      const message = agent ? `${error.message} ${asAgent(agent)}` : error.message
      warn(
        program.opts().json ? JSON.stringify({ error: { code, message } }) : `${code}: ${message}`,
      )
      process.exitCode = FAILURE
    } else {
      throw error
    }
  }
}
