import pLimit from 'p-limit'
import { Shares } from '../sql/shares.ts'
import type { Connection } from './connection.ts'

/** Each connection has a cache of up to 16 MB. */
const MOST_CONNECTIONS = 8
const CONNECTIONS_A_TENANT = 2

/** A pool of read connections to one file. It grows on demand, so that a long read does not block others. */
export class ReadConnections<Schema> {
  readonly #open: () => Connection<Schema>
  readonly #all: Connection<Schema>[]
  /** A stack: the most recently used connection has the warmest cache. */
  readonly #idle: Connection<Schema>[]
  readonly #shares = new Shares(CONNECTIONS_A_TENANT)
  readonly #limit = pLimit(MOST_CONNECTIONS)

  constructor(open: () => Connection<Schema>) {
    this.#open = open
    this.#all = [open()]
    this.#idle = [...this.#all]
  }

  get isBusy(): boolean {
    return this.#idle.length < this.#all.length
  }

  use<T>(tenant: string, work: (connection: Connection<Schema>) => Promise<T>): Promise<T> {
    const withConnection = async (): Promise<T> => {
      const connection = this.#idle.pop() ?? this.#another()
      try {
        return await work(connection)
      } finally {
        this.#idle.push(connection)
      }
    }
    return this.#shares.run(tenant, () => this.#limit(withConnection))
  }

  async close(): Promise<void> {
    for (const connection of this.#all) await connection.close()
  }

  #another(): Connection<Schema> {
    const connection = this.#open()
    this.#all.push(connection)
    return connection
  }
}
