/** What is used of a client from a `pg` pool. */
export interface PostgresClient {
  query(config: { text: string; values?: unknown[] }): Promise<unknown>
  on(event: 'error', listener: () => void): unknown
  off(event: 'error', listener: () => void): unknown
  release(destroy?: boolean): void
}

/** The parts of a `pg` pool that are used. Declaring them here avoids a dependency on that package's types. */
export interface PostgresPool {
  connect(): Promise<PostgresClient>
  options?: { max?: number | undefined }
}
