// A store's location is a folder, unless it is a PostgreSQL or HTTP URL.

export function isPostgres(location: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(location)
}

export function isServer(location: string): boolean {
  return /^https?:\/\//i.test(location)
}
