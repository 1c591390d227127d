#!/usr/bin/env node
import { CommanderError } from 'commander'
import { AsknownError, codeOf } from '../../model/errors.ts'
import { warn } from './output.ts'
import { createProgram } from './program.ts'

const FAILURE = 1
const WRONG_USAGE = 2

// A reader such as `head` may stop listening, which is no failure.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error
})

const program = createProgram()
try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE
  } else if (error instanceof AsknownError) {
    const { code, message } = error
    warn(program.opts().json ? JSON.stringify({ error: { code, message } }) : `${code}: ${message}`)
    process.exitCode = FAILURE
  } else {
    throw error
  }
}
