/** What a lasting statement can be about, in descending order of importance to an answer. */
export const TOPICS = [
  'health',
  'diet',
  'limit',
  'contact',
  'household',
  'home',
  'work',
  'self',
  'taste',
] as const
export type Topic = (typeof TOPICS)[number]

interface Traits {
  /** How harmful it is for an answer to ignore the topic, from 0 to 1. */
  worth: number
  /** Its block in a profile. */
  facet: string
  /** Whether a person has only one at a time, such as a home, so that any later statement may change an earlier one. */
  isSingle?: true
}

export const TOPIC_TRAITS: Record<Topic, Traits> = {
  health: { worth: 1, facet: 'health' },
  diet: { worth: 1, facet: 'diet', isSingle: true },
  limit: { worth: 0.9, facet: 'limits' },
  contact: { worth: 0.9, facet: 'contact', isSingle: true },
  household: { worth: 0.85, facet: 'household' },
  home: { worth: 0.85, facet: 'places', isSingle: true },
  work: { worth: 0.8, facet: 'work', isSingle: true },
  self: { worth: 0.7, facet: 'identity' },
  taste: { worth: 0.6, facet: 'preferences' },
}
