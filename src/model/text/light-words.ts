import { stem } from 'porter2'

const stems = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/).map(stem))

/** Words that a question on any subject may contain. A memory that shares only these with a query is not relevant. */
export const FILLER = stems(`good best better great new old big small long little few first last
  next past different recent current usually really also still ever already often always never
  likely well now today yesterday ago get go make take give know think say tell see look find try
  keep let put come help mean happen seem mention talk ask thing way kind sort time day week month
  year lot something anything someone anyone one idea please right wrong`)

/** Words that are nearly as common, but may be all that an answer shares: "What do we use?" */
const COMMON = stems('use need want like work type part person')

export function isLight(term: string): boolean {
  return FILLER.has(term) || COMMON.has(term)
}

/** Greetings, thanks and praise. Two messages that share them are not copies of each other. */
const SMALL_TALK = stems(`hi hello hey bye goodbye thanks welcome sorry yes yeah yep ok okay sure oh
  wow haha congrats congratulations glad happy hope appreciate hear sound awesome amazing cool nice
  fun wonderful fantastic excellent perfect definitely absolutely totally luck worry care soon feel
  free question assistance assist`)

export function isSmallTalk(term: string): boolean {
  return SMALL_TALK.has(term)
}
