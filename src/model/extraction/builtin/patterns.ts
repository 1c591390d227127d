import {
  employer,
  introducedName,
  knownPlace,
  land,
  name,
  occupation,
  place,
  tastes,
  title,
  type ValueReader,
  whatWasLeft,
  whole,
} from './values.ts'

/** One way to state a fact about oneself: the words that lead up to a value, and a parser for the value. */
export interface Pattern {
  lead: RegExp
  read: ValueReader
  /** For a `change`, a date in the same clause is the start of the new value. */
  says: 'state' | 'change' | 'end'
  /** A pattern that the text after the value must match. */
  tail?: RegExp
  /** "I joined X" could be a club, so it skips review only if the turn also ends a job. */
  isVague?: true
}

const ADVERBS =
  '(?:(?:also|still|now|currently|actually|really|absolutely|always|recently|finally|totally|honestly|officially|genuinely|truly|rly|rather|quite|both|do) ){0,2}'

const PARTS: Record<string, string> = {
  // The subject may be omitted after an earlier statement. The caller then prepends it.
  '<I>': `i ${ADVERBS}`,
  '<we>': `(?:i|we) ${ADVERBS}`,
  '<I am>': `(?:i am|i'?m) ${ADVERBS}`,
  '<we are>': `(?:i am|i'?m|we are|we're) ${ADVERBS}`,
  '<I have>': `(?:i have|i'?ve) ${ADVERBS}`,
  '<we have>': `(?:i have|i'?ve|we have|we've) ${ADVERBS}`,
  '<did>': `(?:i|we)(?: have|'?ve)? (?:just )?${ADVERBS}`,
  '<not>': `(?:don'?t|do not) (?:really |particularly )?`,
  '<from>': '(?:from [^,.]{1,40}? )?',
}

const SINCE =
  /^ (?:since|for (?:\w+ ){1,3}(?:years|months)(?: now)?(?:[.,!]|$| and)|(?:all )?my (?:whole |entire )?life)/i
const ANYMORE = /^[^,]{0,12}\bany ?(?:more|longer)\b/i

/** "I left Acme" must end the clause or be followed by a date. "I left Acme at six" is not about quitting. */
const FOR_GOOD =
  /^ ?(?:[.,!]|$|and |(?:for good|now|today|yesterday)\b|(?:in|last) (?!night)|\w+ (?:months?|years?) ago)/

function pattern(says: Pattern['says'], read: ValueReader, lead: string, tail?: RegExp): Pattern {
  const source = lead.replace(/<[\w ]+>/g, (part) => PARTS[part] ?? part)
  return { says, read, lead: new RegExp(`^(?:${source})(?: |(?!\\w))`, 'i'), ...(tail && { tail }) }
}

const job = whole('work.employer')
const likes = tastes('likes')
const dislikes = tastes('dislikes')

/** The first match wins, so negations come before the statements that they negate. */
export const PATTERNS: readonly Pattern[] = [
  pattern('end', place, '<we>no longer live in|<did>moved (?:out of|away from)'),
  pattern('end', place, '<we><not>live in', ANYMORE),
  pattern('end', employer, '<I>no longer work (?:at|for)|<did>(?:resigned|retired) from'),
  pattern('end', employer, '<did>(?:quit|left|lost) my job at|<did>stopped working (?:at|for)'),
  pattern('end', employer, '<I>(?:got|was) (?:laid off|fired|let go) (?:from|by)'),
  pattern('end', employer, '<I><not>work (?:at|for)', ANYMORE),
  pattern('end', land, '<did>left', FOR_GOOD),
  pattern(
    'end',
    whatWasLeft,
    "i(?: have|'?ve)? (?:just |recently |finally )?(?:left|quit)",
    FOR_GOOD,
  ),
  pattern('end', job, '<did>(?:quit|left|lost) my job|<I>(?:got|was) (?:laid off|fired)', FOR_GOOD),
  pattern(
    'end',
    job,
    '<I><not>work there any ?more|<I>no longer work there|<I am>unemployed',
    FOR_GOOD,
  ),
  pattern('end', whole('work.employer', 'work.role'), '<I am>retired|<did>retired', FOR_GOOD),
  pattern('end', occupation, '<I am>no longer|<I>(?:no longer work|stopped working) as'),
  pattern('end', occupation, '<I am>not|<I><not>work as', ANYMORE),
  pattern('end', likes, '<I>no longer (?:like|love|enjoy)|<I have>gone off|<I am>no longer into'),
  pattern('end', likes, '<I><not>(?:like|love|enjoy)|<I am>not (?:really )?into', ANYMORE),
  pattern('end', dislikes, '<I>no longer (?:hate|dislike)'),
  pattern('end', dislikes, '<I><not>(?:hate|dislike)', ANYMORE),

  pattern(
    'state',
    name,
    "my (?:full |first )?name(?: is|'?s)|<I>prefer to be called|<did>changed my name to|<I>go by|<I am>called",
  ),
  pattern(
    'state',
    name,
    '(?:you can |just )?call me|(?:everyone calls|people call|friends call) me',
  ),
  pattern(
    'state',
    place,
    '<we>(?:live|reside) (?:up |down |out |over |here )?in|<we are>(?:living|based) in|<I am>a resident of',
  ),
  pattern('state', place, '<we have>been (?:living|based) in'),
  pattern('state', place, '<we have>lived in', SINCE),
  pattern('change', place, '<did>(?:relocated|emigrated) (?:back )?<from>to'),
  pattern('change', knownPlace, '<did>moved (?:back )?<from>to'),
  pattern('state', employer, '<I>work (?:at|for)|<I am>(?:working (?:at|for)|employed (?:at|by))'),
  pattern('state', employer, '<I have>been working (?:at|for)|my employer is'),
  pattern('state', employer, '<I have>worked (?:at|for)', SINCE),
  pattern(
    'change',
    employer,
    '<did>started (?:working|a new job|my new job) at|<did>got a (?:new )?job at',
  ),
  pattern('change', employer, '<did>(?:joined|started at)', /^(?: [^,.]{0,24})? as an? /),
  { ...pattern('change', employer, '<did>(?:joined|started at)'), isVague: true },
  pattern('state', title, '(?:<I>work|<I am>working|<I have>been working) as(?= an? )'),
  pattern('state', title, '<I have>worked as(?= an? )', SINCE),
  pattern(
    'state',
    occupation,
    'as an?',
    /^,? i\b(?! would|'d| was| used| want| need| can| should)/i,
  ),
  pattern('state', title, 'my job title is'),
  pattern('state', occupation, '<I am>(?:an?|the)|<I have>been an?'),
  pattern('change', occupation, '<I>(?:became|(?:got|was) promoted to)|<did>started working as'),
  pattern('state', introducedName, "i am|i'?m"),
  pattern('state', likes, '<I>(?:like|love|enjoy|adore)|<I am>(?:a (?:big |huge )?fan of|into)'),
  pattern('state', likes, 'my favou?rite (?!one|part|option|is)\\w+ (?:is|are)'),
  pattern('state', dislikes, "<I>(?:hate|dislike|(?:can'?t|cannot) stand)|<I><not>(?:like|enjoy)"),
]

/** What may follow a statement, and add to it: "a nurse at Mercy", "at Mercy as a nurse". */
export const SEQUELS: readonly (Pattern & { after: RegExp })[] = [
  { ...pattern('state', employer, ' \\(?(?:at|for)'), after: /^work\.role$/ },
  { ...pattern('state', title, ' as(?= an? )'), after: /^work\.employer$/ },
  { ...pattern('state', occupation, ',(?= an? )'), after: /^name$/ },
  { ...pattern('state', place, ',? (?:living|based) in'), after: /^(?:name|work\.role)$/ },
]
