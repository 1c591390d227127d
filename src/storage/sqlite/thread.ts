import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { driverFile } from './driver.ts'

/** A string instead of a file, so that it survives when an application bundles the library. */
const PROGRAM = `
  const { workerData: { driver, path, script, timeout } } = require('node:worker_threads')
  const database = new (require(driver))(path, { timeout, fileMustExist: true })
  try {
    database.exec(script)
  } catch ({ message, code }) {
    throw Object.assign(new Error(message), { code })
  } finally {
    database.close()
  }
`

/** Runs a long SQL script in a worker thread with its own connection, so that the event loop stays responsive. */
export async function runInThread(
  path: string,
  script: string,
  lockTimeoutMs: number,
): Promise<void> {
  const workerData = { driver: driverFile(), path, script, timeout: Math.ceil(lockTimeoutMs) }
  await once(new Worker(PROGRAM, { eval: true, workerData, execArgv: [] }), 'exit')
}
