/** What is used of a client from a `pg` pool. */
export interface PostgresClient {
  query(config: { text: string; values?: unknown[] }): Promise<unknown>
  on(event: 'error', listener: () => void): unknown
  off(event: 'error', listener: () => void): unknown
  release(destroy?: boolean): void
}

/** What is used of a `pg` pool. Naming no more keeps that package's types out of ours. */
export interface PostgresPool {
  connect(): Promise<PostgresClient>
  options?: { max?: number | undefined }
}
