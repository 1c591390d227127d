import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { driverFile } from './driver.ts'

/** It is a text, so that it is still there when an application bundles the library. */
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

/** Runs a long script on a connection and a thread of its own, while this thread goes on serving. */
export async function runInThread(
  path: string,
  script: string,
  lockTimeoutMs: number,
): Promise<void> {
  const workerData = { driver: driverFile(), path, script, timeout: Math.ceil(lockTimeoutMs) }
  await once(new Worker(PROGRAM, { eval: true, workerData, execArgv: [] }), 'exit')
}
