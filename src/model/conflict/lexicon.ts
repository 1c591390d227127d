/** The English words that the search for contradictions goes by. */

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))

export const NEGATORS = setOf('not no never cannot nobody nothing none neither without avoid')

/** Words that deny their opposite. They are read as that opposite, negated. */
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

/** Something has ended. */
export const CESSATION =
  /\b(?:no longer|any ?more|any longer|stopped|quit|dropped|removed|retired|cancell?ed|discontinued|abandoned|decommissioned|(?:gave|given) up|(?:is|are) gone|got rid of|taken (?:out|off)|stepped down|has left|shut down|broke up)\b/gi

/** Something has taken another's place. */
export const SUCCESSION =
  /\b(?:switch(?:ed|ing)|mov(?:ed|ing)|the (?:move|switch)|migration(?= to)|migrat(?:ed|ing)|converted|(?:gone|went) over|ported|relocated|upgraded|downgraded|changed|renamed|replaced|swapped|transferred|took over|taken over)\b/gi

/** After these, a second name adds to the first. */
export const ADDITIVE = setOf(`
  can may has have had use uses used using like likes love loves enjoy enjoys
  contain contains speak speaks know knows play plays depends need needs require requires accepts publish publishes offers
  allows friends translated compatible integrates provides exposes allergic interested subscribes follows owns maintains reviews available handles
`)

/** After these, a second version or number does too. */
export const LISTING = setOf('include includes support supports')

/** A note with one of these says that it adds. */
export const BESIDES = setOf('also too another additionally')

/** An exception or a bound changes what a denial means. */
export const QUALIFIERS = setOf('except unless than only below above under over')

/** With a purpose or in general, these choose one thing over the others. */
export const CHOOSING = setOf('use uses using prefer prefers')

/** The last word of a role that one person has. */
export const ROLE = /(?:\w{3}[eo]r|lead|head|chair|champion|architect|call)$/

/** Only one can be the subject of these. */
export const RULING = setOf('leads owns manages heads runs chairs')

/** Before a number, these say which bound it is. */
export const BOUNDS = setOf('least most under over above below before after')

/** After these, what follows is the one place or holder. */
export const PLACING = setOf(`
  live lives located based hosted kept keeps stored stores held parked defined housed resides sits
`)

export const COPULAS = setOf('is are be been being was were am get gets')

/** Past tenses that do not end in -ed. */
export const IRREGULAR_PAST = setOf(`
  was were had did ran went took spent found wrote paid bought flew ate met saw gave made got came
  drove won lost sold broke fell
`)

/** They carry no content of their own. */
export const FILLERS = setOf(`
  now currently always still set today entirely completely instead actually really turned please
  per via must user user's user’s
`)

/** Where the statement proper ends, and its reason or consequence begins. */
export const ASIDE =
  /[;(]|(?<!\b(?:dr|mrs?|ms|st|prof|e\.g|i\.e))[.!] | [-–—] |,? (?:because|since|so that|which|where)\b|, (?:so|as|after|but|not|never)\b/i

export const SHORT_FORMS = setOf(
  'app prod dev repo config doc auth admin env max min spec stat info lib',
)
