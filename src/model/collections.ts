export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)]
}

export function idSetOf<Id>(items: readonly { id: Id }[]): Set<Id> {
  return new Set(idsOf(items))
}

export function idsOf<Id>(items: readonly { id: Id }[]): Id[] {
  return items.map(({ id }) => id)
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(
  items: Iterable<T>,
  keyOf: (item: T) => Key,
): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function keyBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T> {
  return new Map(items.map((item) => [keyOf(item), item]))
}

/** How many of the items have each name. */
export function countBy<T>(
  items: Iterable<T>,
  nameOf: (item: T) => string,
): Record<string, number> {
  return Object.fromEntries([...groupBy(items, nameOf)].map(([name, { length }]) => [name, length]))
}

export function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined
}
