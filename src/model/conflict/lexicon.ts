/** The English word lists for contradiction detection. */

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))

export const NEGATORS = setOf('not no never cannot nobody nothing none neither without avoid')

/** Each key is read as the negation of its value: "disabled" is "not enabled". */
export const OPPOSITES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    disable: 'enable',
    disabled: 'enabled',
    disables: 'enables',
    forbidden: 'allowed',
    prohibited: 'allowed',
    banned: 'allowed',
    disallowed: 'allowed',
    optional: 'required',
    private: 'public',
    false: 'true',
    dislikes: 'likes',
    hates: 'likes',
    excluded: 'included',
    excludes: 'includes',
    unsafe: 'safe',
    unsupported: 'supported',
    unavailable: 'available',
    unencrypted: 'encrypted',
    inactive: 'active',
    closed: 'open',
    unwilling: 'willing',
    unable: 'able',
    unsigned: 'signed',
    bans: 'allows',
    forbids: 'allows',
    blocked: 'allowed',
  }),
)

/** Phrases that say that something has ended. */
export const CESSATION =
  /\b(?:no longer|any ?more|any longer|stopped|quit|dropped|removed|retired|cancell?ed|discontinued|abandoned|decommissioned|(?:gave|given) up|(?:is|are) gone|got rid of|taken (?:out|off)|stepped down|has left|shut down|broke up)\b/gi

/** Phrases that say that one thing has replaced another. */
export const SUCCESSION =
  /\b(?:switch(?:ed|ing)|mov(?:ed|ing)|the (?:move|switch)|migration(?= to)|migrat(?:ed|ing)|converted|(?:gone|went) over|ported|relocated|upgraded|downgraded|changed|renamed|replaced|swapped|transferred|took over|taken over)\b/gi

/** After these verbs a second name adds to the first: "uses Redis" does not contradict "uses Kafka". */
export const ADDITIVE = setOf(`
  can may has have had use uses used using like likes love loves enjoy enjoys
  contain contains speak speaks know knows play plays depends need needs require requires accepts publish publishes offers
  allows friends translated compatible integrates provides exposes allergic interested subscribes follows owns maintains reviews available handles
`)

/** After these verbs a second version or number also adds to the first. */
export const LISTING = setOf('include includes support supports')

/** These words say that a note adds to earlier notes. */
export const BESIDES = setOf('also too another additionally')

/** Words for an exception or a bound, which change what a negation means. */
export const QUALIFIERS = setOf('except unless than only below above under over')

/** Verbs that can express an exclusive choice: "use tabs for indentation", "prefer dark mode". */
export const CHOOSING = setOf('use uses using prefer prefers')

/** The last word of a role that one person has. */
export const ROLE = /(?:\w{3}[eo]r|lead|head|chair|champion|architect|call)$/

/** Verbs that have only one subject at a time: only one person leads a team. */
export const RULING = setOf('leads owns manages heads runs chairs')

/** Before a number, these say whether it is an upper or a lower bound. */
export const BOUNDS = setOf('least most under over above below before after')

/** Verbs that are followed by a single, exclusive place: "lives in Lyon". */
export const PLACING = setOf(`
  live lives located based hosted kept keeps stored stores held parked defined housed resides sits
`)

export const COPULAS = setOf('is are be been being was were am get gets')

/** Past tenses that do not end in -ed. */
export const IRREGULAR_PAST = setOf(`
  was were had did ran went took spent found wrote paid bought flew ate met saw gave made got came
  drove won lost sold broke fell
`)

/** Words that carry no content. */
export const FILLERS = setOf(`
  now currently always still set today entirely completely instead actually really turned please
  per via must user user's user’s
`)

/** Where the main statement ends, and its reason or consequence begins. */
export const ASIDE =
  /[;(]|(?<!\b(?:dr|mrs?|ms|st|prof|e\.g|i\.e))[.!] | [-–—] |,? (?:because|since|so that|which|where)\b|, (?:so|as|after|but|not|never)\b/i

export const SHORT_FORMS = setOf(
  'app prod dev repo config doc auth admin env max min spec stat info lib',
)
