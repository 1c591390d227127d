import { stem } from 'porter2'
import type { Topic } from '../memory/topics.ts'
import { WORD_CLASSES } from './word-classes.ts'

const TOKEN = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]|[\p{L}\p{M}]+|\p{N}+|[$£€?,]/gu

/** Stemming would turn the habit "mornings" into the moment "morning". */
const UNSTEMMED = ['I', 'MY', 'WE', 'YOU', 'THEY', 'HABIT', 'MOMENT', 'CHANGE']

const TOPIC_OF_CLASS: Record<string, Topic> = {
  AILMENT: 'health',
  DIET: 'diet',
  FOOD: 'diet',
  KIN: 'household',
  PET: 'household',
  STATUS: 'household',
  JOB: 'work',
  HOME: 'home',
  MEANS: 'limit',
  REACH: 'contact',
  LIKE: 'taste',
  PASTIME: 'taste',
}

let classes: ReadonlyMap<string, string> | undefined

export function tokensOf(sentence: string): string[] {
  const plain = sentence.normalize('NFKC').toLowerCase().replace(/['’]/g, '')
  return plain.replace(/\bi am\b/g, 'im').match(TOKEN) ?? []
}

export function classOf(token: string): string | undefined {
  classes ??= new Map(
    Object.entries(WORD_CLASSES).flatMap(([name, words]) =>
      words
        .split(/\s+/)
        .map((word) => [UNSTEMMED.includes(name) ? `=${word}` : stem(word), name] as const),
    ),
  )
  return /^\p{N}/u.test(token) ? 'NUMBER' : (classes.get(`=${token}`) ?? classes.get(stem(token)))
}

/** Whether a sentence has an English word that signals a change, such as "now" or "moved". */
export function tellsOfChange(sentence: string): boolean {
  return tokensOf(sentence).some((token) => token === 'new' || classOf(token) === 'CHANGE')
}

/** The topic of the first word in the key that has one. */
export function topicOfKey(key: string): Topic {
  const words = tokensOf(key.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '))
  return words.map((word) => TOPIC_OF_CLASS[classOf(word) ?? '']).find(Boolean) ?? 'self'
}
