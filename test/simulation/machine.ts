import { fork } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { sql } from '../support/postgres-server.ts'
import { snapshot } from '../support/rollback.ts'
import { bytesOf, newAddress, scratchFolder } from '../support/store.ts'
import { loseUnsynced } from './write-ahead-log.js'

const HOST = new URL('./host.js', import.meta.url)
const FILES = ['memory.db', 'audit.db', 'learning.db']

/** The processes that share one store, and what can befall them. */
export class Machine {
  address = newAddress()
  isOnFiles = !this.address.schema
  /** All that the remote embedder was given, and any connection that was opened. */
  sent = []
  /** By place, the answers that the calls of a crowd have been given. */
  answers = new Map()
  #hosts = []
  #synced = new Map()
  #folder = scratchFolder()
  #backups = 0

  constructor() {
    onTestFinished(() => this.#killAll())
  }

  /** Gives `{ result }`, `{ error }` or `{ died }`, and whether the request's fault `struck`. */
  async send(host, request) {
    this.#hosts[host] ??= this.#start(host)
    const { child, ended } = this.#hosts[host]
    child.send(request)
    const answer = await Promise.race([once(child, 'message').then(([given]) => given), ended])
    this.sent.push(...(answer.sent ?? []))
    // A cut that comes too late for the call comes just after its answer.
    const isCut = request.fault?.kind === 'powerCut'
    if (isCut) await this.#cutPower()
    return { ...answer, struck: isCut || answer.struck }
  }

  newFile() {
    return join(this.#folder, `backup-${++this.#backups}`)
  }

  /**
   * Copies the memories, and gives a function that puts them back: `memory.db` with the store closed,
   * or PostgreSQL's rows under the running processes.
   */
  async copy(now) {
    if (!this.isOnFiles) return snapshot(this.address)
    const [own, file] = [join(this.address.location, 'memory.db'), this.newFile()]
    await this.close(now)
    copyFileSync(own, file)
    return async (later) => {
      await this.close(later)
      for (const suffix of ['-wal', '-shm']) rmSync(own + suffix, { force: true })
      copyFileSync(file, own)
    }
  }

  /** Every byte of the files, or every row of the tables, in lower case. */
  async contents() {
    const { location, schema } = this.address
    if (this.isOnFiles) return bytesOf(location).toLowerCase()
    const [{ rows }] = await sql(
      location,
      `set asknown.tenant = 'default';
       select string_agg(query_to_xml(format('table %I.%I', schemaname, tablename), false, false, '')::text, '') as rows
       from pg_tables
       where schemaname in ('${schema}', '${schema}_audit', '${schema}_learn')`,
    )
    return rows.toLowerCase()
  }

  #start(host) {
    const stdio = ['ignore', 'pipe', 'inherit', 'ipc']
    const child = fork(HOST, [JSON.stringify(this.address)], { stdio, execArgv: [] })
    createInterface(child.stdout).on('line', (line) => {
      const { file, at, ...told } = JSON.parse(line)
      if (file) this.#synced.set(file, told)
      else this.answers.set(at, told)
    })
    const ended = once(child, 'close').then(([, signal]) => {
      this.#hosts[host] = undefined
      return { died: signal ?? 'by itself', struck: true }
    })
    return { child, ended }
  }

  /** Closes the store in both processes, and ends them. The next request starts a new one. */
  async close(now) {
    for (const host of [0, 1]) {
      const { error } = await this.send(host, { name: 'close', args: [], now })
      if (error) throw new Error(error.message)
    }
    await this.#killAll()
  }

  async #killAll() {
    for (const { child, ended } of this.#hosts.filter(Boolean)) {
      child.kill('SIGKILL')
      await ended
    }
  }

  async #cutPower() {
    await this.#killAll()
    for (const file of FILES.map((name) => join(this.address.location, name)))
      loseUnsynced(file, this.#synced.get(file))
  }
}
