/** Whose word a memory is, strongest first. */
export const ORIGINS = ['user', 'tool', 'agent', 'external'] as const
export type Origin = (typeof ORIGINS)[number]

export function isStronger(origin: Origin, than: Origin): boolean {
  return ORIGINS.indexOf(origin) < ORIGINS.indexOf(than)
}

export function weaker(a: Origin, b: Origin): Origin {
  return isStronger(a, b) ? b : a
}
