import type { KnownKey } from './extractor.ts'

interface Usual {
  about: string
  /** Keys that mean the same. If a synonym is already in use, it is used instead. */
  synonyms: readonly string[]
  many?: true
  /** Adding a value to this key ends the same value in the opposite key. */
  opposite?: string
}

/** The built-in keys, which extractors are offered before any key is in use. */
const USUAL_KEYS = {
  name: { about: 'what the user is called', synonyms: ['user.name', 'identity.name'] },
  'home.city': {
    about: 'the town or city where the user lives',
    synonyms: ['city', 'home', 'location', 'address.city', 'location.city', 'residence'],
  },
  'home.region': { about: 'their state or province', synonyms: ['home.state', 'address.state'] },
  'home.country': { about: 'their country', synonyms: ['country', 'address.country'] },
  'work.employer': {
    about: 'whom the user works for',
    synonyms: ['employer', 'company', 'work.company', 'job.company'],
  },
  'work.role': {
    about: 'their job title',
    synonyms: ['job', 'job.title', 'work.title', 'occupation', 'profession'],
  },
  likes: { about: 'a lasting taste for something', synonyms: [], many: true, opposite: 'dislikes' },
  dislikes: { about: 'a lasting dislike', synonyms: [], many: true, opposite: 'likes' },
} as const satisfies Record<string, Usual>

export type UsualKey = keyof typeof USUAL_KEYS

/** The parts of an address, smallest first. When one part changes, the others become unknown. */
export const ADDRESS: readonly UsualKey[] = ['home.city', 'home.region', 'home.country']

export function usual(key: string): Usual | undefined {
  return Object.hasOwn(USUAL_KEYS, key) ? USUAL_KEYS[key as UsualKey] : undefined
}

/** The key itself, unless only a synonym of it is in use. */
export function asInUse(key: UsualKey, keys: readonly Pick<KnownKey, 'key' | 'inUse'>[]): string {
  const isInUse = (name: string): boolean => keys.some((one) => one.inUse && one.key === name)
  return [key, ...USUAL_KEYS[key].synonyms].find(isInUse) ?? key
}

/** The keys in use, followed by the built-in keys that are not in use under any synonym. */
export function withUsualKeys(inUse: readonly Pick<KnownKey, 'key' | 'many'>[]): KnownKey[] {
  const known = inUse.map((one) => ({ ...one, inUse: true, about: usual(one.key)?.about }))
  const offered = (Object.keys(USUAL_KEYS) as UsualKey[])
    .filter((key) => !known.some((one) => one.key === asInUse(key, known)))
    .map((key) => ({
      key,
      many: usual(key)?.many ?? false,
      inUse: false,
      about: usual(key)?.about,
    }))
  return [...known, ...offered]
}
