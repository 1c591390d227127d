const ARTICLES = 'a an the this that these those some any each every both either such other another'
const PRONOUNS = `i me my mine myself we us our ours ourselves you your yours yourself yourselves
  he him his himself she her hers herself it its itself they them their theirs themselves`
const QUESTION_WORDS = 'what which who whom whose when where why how'
const AUXILIARIES = `am is are was were be been being have has had having do does did doing done
  will would shall should can could might must`
const PREPOSITIONS = `of at by for with about against between into through during before after
  above below to from up down in out on off over under as`
const CONJUNCTIONS = 'and but if or because until while nor so than then'
const ADVERBS = 'again once here there all more most many much no not only own same too very just'

/** English function words. They are indexed, but searched only when a query has nothing else. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  [ARTICLES, PRONOUNS, QUESTION_WORDS, AUXILIARIES, PREPOSITIONS, CONJUNCTIONS, ADVERBS].flatMap(
    (words) => words.split(/\s+/),
  ),
)
