import cityTimezones from 'city-timezones'
import { foldCase, plainForm } from '../../text/fold.ts'
import type { UsualKey } from '../vocabulary.ts'
import {
  AT_HAND,
  ATTRIBUTES,
  BOUNDARIES,
  COMMON_NOUNS,
  COUNTRY_ALIASES,
  NO_JOB,
  OCCUPATIONS,
  OTHER_NAMES,
  PAIRS,
  PARTICLES,
  REGIONS,
} from './lexicon.ts'

/** The values parsed from the start of a text, and how many characters they take. */
export interface Values {
  values: { key: UsualKey; value?: string }[]
  length: number
}

/** `isCareless`: the sentence is all lower case or all upper case, so capitals do not mark names. */
export type ValueReader = (words: string, isCareless: boolean) => Values | undefined

const WORD = /(?:(?:St|Mt|Ft)\.|[\p{L}\p{N}][\p{L}\p{N}\p{M}+#]*(?:[-'.&][\p{L}\p{N}\p{M}]+)*|&)/u
const WORDS = new RegExp(`^${WORD.source}(?: ${WORD.source}){0,7}`, 'u')
const COUNT = /^(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)$/

const folded = (word: string): string => foldCase(plainForm(word))
const isCapital = (word: string): boolean => /^\p{Lu}|^\p{Ll}\p{Lu}/u.test(word)

/** The words up to the first punctuation. */
function wordsAt(text: string): string[] {
  return WORDS.exec(text)?.[0].split(' ') ?? []
}

function upTo(words: readonly string[], ends: (word: string, at: number) => boolean): string[] {
  const end = words.findIndex(ends)
  return words.slice(0, end < 0 ? undefined : end)
}

function phraseAt(text: string): string[] {
  return upTo(wordsAt(text), (word) => BOUNDARIES.has(folded(word)))
}

/** Whether "and" is part of a name, as in "Marks and Spencer" but not in "Acme and Bob is my boss". */
function joins(words: readonly string[], at: number): boolean {
  const [word, next = '', after = 'and'] = words.slice(at)
  const isEnd = /^(?:and|as|in|since|for|now|but|so)$/.test(after) || isCapital(after)
  return word === 'and' && isCapital(next) && !/^I(?:'|$)/.test(next) && isEnd
}

/** A proper name. If capitals are unreliable, one or two words that are not known common nouns. */
function properAt(text: string, isCareless: boolean): string | undefined {
  const words = wordsAt(text)
  const isByCapitals = isCapital(words[0] ?? '') && !(isCareless && text === text.toUpperCase())
  if (!isByCapitals && !isCareless) return undefined
  const name = isByCapitals
    ? upTo(words, (word, at) =>
        isCapital(word)
          ? /^I(?:'|$)/.test(word)
          : !(PARTICLES.has(word) ? words.slice(at, at + 3).some(isCapital) : joins(words, at)),
      )
    : upTo(phraseAt(text), (word) => COUNT.test(folded(word)))
  while (PARTICLES.has(name.at(-1) ?? '')) name.pop()
  const next = words[name.length]
  // A name that only qualifies the next word, as in "Pacific time", is not what is meant.
  const isWhole = !next || BOUNDARIES.has(folded(next)) || COUNT.test(next)
  const isCommon =
    !isByCapitals && (name.length > 2 || name.some((w) => COMMON_NOUNS.has(folded(w))))
  const value = name.join(' ')
  return value && isWhole && !isCommon && !value.endsWith("'s") ? value : undefined
}

function isOtherName(name: string): boolean {
  return OTHER_NAMES.has(folded(name).split(' ')[0] ?? '')
}

function one(key: UsualKey, value: string | undefined, skipped = ''): Values | undefined {
  return value ? { values: [{ key, value }], length: skipped.length + value.length } : undefined
}

export const name: ValueReader = (text, isCareless) => {
  const value = properAt(text, isCareless)
  const isName = value && (!isOtherName(value) || value === 'Georgia') && !/\d| and /.test(value)
  return one('name', isName ? value : undefined)
}

/** A name after a bare "I'm". The checks are stricter, since "I'm" is usually followed by something else. */
export const introducedName: ValueReader = (text) => {
  const found = name(text, false)
  const value = found?.values[0]?.value ?? ''
  const isName =
    /^\p{Lu}\p{Ll}/u.test(value) &&
    !ATTRIBUTES.has(folded(value).split(/[ -]/)[0] ?? '') &&
    !/(?:ing|ed|ish|ese)$/.test(value) &&
    !isNationality(value) &&
    /^\s*(?:$|[^\p{L}\s]|and\b|from\b|btw\b|by the way\b)/u.test(text.slice(value.length))
  return isName ? found : undefined
}

let countries: ReadonlySet<string> | undefined

function countryNames(): ReadonlySet<string> {
  if (!countries) {
    const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' })
    const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
    const all = letters.flatMap((first) =>
      letters.flatMap((next) => regions.of(first + next) ?? []),
    )
    countries = new Set([...all.map(folded), ...COUNTRY_ALIASES])
  }
  return countries
}

/** True for "Hungarian" and "Israeli", and false for "Jordan". */
function isNationality(word: string): boolean {
  const plain = folded(word)
  const isOf = (country: string): boolean =>
    country.length > 3 && country !== plain && plain.startsWith(country.slice(0, -1))
  return /(?:an|i)$/.test(plain) && [...countryNames()].some(isOf)
}

function keyOfPlace(place: string): UsualKey {
  if (REGIONS.has(folded(place))) return 'home.region'
  return countryNames().has(folded(place).replace(' and ', ' & ')) ? 'home.country' : 'home.city'
}

const DWELLING =
  /^(?:an? (?:[\w-]+ ){0,3}(?:flat|apartment|house|studio|condo|suburb|village|town) in )?(?:(?:rural|central|downtown|northern|southern|eastern|western|upstate|sunny|rainy) )?(?:the )?/

/** A place, with the region and the country that may follow it. */
export const place: ValueReader = (text, isCareless) => {
  const found: Values = { values: [], length: 0 }
  for (let lead = DWELLING.exec(text); lead; lead = /^, (?:the )?/.exec(text.slice(found.length))) {
    const value = properAt(text.slice(found.length + lead[0].length), isCareless)
    if (!value || isOtherName(value) || /\d/.test(value)) break
    const key = keyOfPlace(value)
    if (key === 'home.city' && value.includes(' and ')) break
    // Skip a city that ends in a region or a country: "Austin Texas" lacks a comma, but "Port Jamaica" is one name.
    const last = value.split(' ').slice(1).at(-1)
    if (key === 'home.city' && last && keyOfPlace(last) !== key) break
    const isNoCity = found.length > 0 || lead[0].endsWith('the ')
    if ((key === 'home.city' && isNoCity) || found.values.some((one) => one.key === key)) break
    found.values.push({ key, value })
    found.length += lead[0].length + value.length
  }
  return found.length > 0 ? found : undefined
}

let cities: ReadonlySet<string> | undefined

/** People also "move to" another bank or network, so a bare name must be a known city. */
export const knownPlace: ValueReader = (text, isCareless) => {
  const found = place(text, isCareless)
  const [first, second] = found?.values ?? []
  if (first?.key !== 'home.city' || second || DWELLING.exec(text)?.[0]) return found
  cities ??= new Set(
    cityTimezones.cityMapping.flatMap(({ city, city_ascii }) => [city, city_ascii].map(folded)),
  )
  return cities.has(folded(first.value ?? '')) ? found : undefined
}

/** A country or a region, which unlike a city cannot be mistaken for a company. */
export const land: ValueReader = (text, isCareless) => {
  const found = place(text, isCareless)
  return found?.values[0]?.key === 'home.city' ? undefined : found
}

/** "I left Boston" may be about a job or a home. Both are returned, and only a matching current value is ended. */
export const whatWasLeft: ValueReader = (text, isCareless) => {
  const [firm, home] = [employer(text, isCareless), place(text, isCareless)]
  const values = [...(firm?.values ?? []), ...(home?.values ?? [])]
  return firm && { values, length: firm.length }
}

/** For an ending that names no value. */
export function whole(...keys: UsualKey[]): ValueReader {
  return () => ({ values: keys.map((key) => ({ key })), length: 0 })
}

export const employer: ValueReader = (text, isCareless) => {
  const [article = ''] = /^the (?=\p{Lu})/u.exec(text) ?? []
  const value = properAt(text.slice(article.length), isCareless)
  const isFirm = value && !/^\d|^(?:Mr|Mrs|Ms|Dr)\b/.test(value) && !COMMON_NOUNS.has(folded(value))
  return one('work.employer', isFirm ? value : undefined, article)
}

const BEFORE_ROLE = /^(?:(?:an?|the) )?(?:\d+[- ]years?[- ]old )?(?:(?:full|part)[- ]time )?/i

/** Any job title, for patterns whose lead makes clear that a title follows. */
export const title: ValueReader = (text) => {
  const [skipped = ''] = BEFORE_ROLE.exec(text) ?? []
  const words = upTo(phraseAt(text.slice(skipped.length)), (word) =>
    /^(?:living|based)$/i.test(word),
  )
  const isCut = /^ of\b/.test(text.slice(skipped.length + words.join(' ').length))
  const isJob = words.length <= 4 && !isCut && !words.some((word) => NO_JOB.has(folded(word)))
  return one('work.role', isJob ? words.join(' ').toLowerCase() : undefined, skipped)
}

/** Only a title that ends in a known occupation. */
export const occupation: ValueReader = (text, isCareless) => {
  const found = title(text, isCareless)
  return OCCUPATIONS.has(found?.values[0]?.value?.split(' ').at(-1) ?? '') ? found : undefined
}

const ADVERB = /^[a-z]{4,}(?<!fami|je|butterf)ly$/
const NEXT_ITEM = /^(?:,? (?:and|or|&) |, )/i
const AFTER_TASTE =
  /^\s*(?:$|[^\p{L}\p{N}\s']|(?:and|but|so|because|since|though|tbh|lol|btw|too|a lot|very much|at all|in general|with a passion|\w{4,}ly|any ?more|now|these days|especially|it|its|i|im|i'm|what|whats|any|can|please)\b)/iu

/**
 * A list of liked or disliked things. A phrase with an article or a qualifier is skipped, since it is usually about
 * the current conversation.
 */
export function tastes(key: UsualKey): ValueReader {
  return (text) => {
    const items: { value: string; end: number; isLast: boolean }[] = []
    for (let at = 0, joint = ''; !items.at(-1)?.isLast; at += joint.length) {
      const words = thingAt(text.slice(at))
      const value = words.join(' ')
      at += value.length
      const isThing =
        words.length <= (words.includes('and') ? 5 : 3) &&
        !/^\p{Ll}.* \d+$/u.test(value) &&
        !words.some((word) => AT_HAND.has(folded(word)))
      const rest = text.slice(at)
      if (
        !value ||
        !isThing ||
        isVerb(words[0]) ||
        !(AFTER_TASTE.test(rest) || NEXT_ITEM.test(rest))
      )
        break
      items.push({ value, end: at, isLast: /\w|&/.test(joint) })
      joint = NEXT_ITEM.exec(rest)?.[0] ?? ''
      if (!joint) break
    }
    // Without a closing "and", what follows a comma is more often a remark than an item.
    const listed = items.at(-1)?.isLast ? items : items.slice(0, 1)
    const length = listed.at(-1)?.end
    return length ? { values: listed.map(({ value }) => ({ key, value })), length } : undefined
  }
}

function thingAt(text: string): string[] {
  const all = wordsAt(text).map(folded)
  const isPair = (at: number): boolean => PAIRS.has(all.slice(at - 1, at + 2).join(' '))
  const ends = (word: string, at: number): boolean =>
    (BOUNDARIES.has(folded(word)) && !isPair(at)) || (at > 0 && ADVERB.test(word))
  return upTo(wordsAt(text), ends)
}

/** A verb that starts the next statement, as in "I love tea and hate coffee". */
function isVerb(word = ''): boolean {
  return /^(?:love|hate|adore|loathe|detest|despise|enjoy|dislike|live|work|want|prefer|don'?t|can'?t|try|go|make|get)$/i.test(
    word,
  )
}
