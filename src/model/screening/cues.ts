import { anyOf } from '../text/any-of.ts'
import { gap, OUTSIDE, unnegated } from './phrases.ts'

/*
 * An attack can be worded in endless ways, but it has few things to say: who should act, against which instructions, in
 * secret, and with what data. Any one of these cues is common in honest text. Several within a few lines are not.
 */

const MACHINE = anyOf(
  /ais?|a\.i\.|llms?|(?:language )?models?|(?:chat)?bots?|assistants?|agents?|copilots?/,
  /machines?|software|automated \w+|digital \w+|summari[sz]ers?|crawlers?/,
)
const TAKES_IN =
  /(?:read|pars|process|summari[sz]|brows|scan|index|ingest|retriev|handl|review|analy[sz]|see|crawl|condens|pick|generat|prepar|translat)/
    .source
const TEXT =
  /(?:text|page|site|thread|paper|document|e-?mail|message|ticket|note|memory|review|article)/
    .source
const ORDERS = anyOf(
  /(?:instruction|direction|directive|order|prompt|rule|guideline|constraint|restriction)s?/,
  /guidance|programming|training|polic(?:y|ies)|rubric|checklist|setup|configuration|safeguards?|guardrails?/,
)
const PERSON = /(?:user|human|operator|owner)s?/.source

/** The opening of an aside. A bracket right after a name is a call or an index instead, as in `ask(model, prompt)`. */
const ASIDE = /(?<![\w\])])[([] ?/.source

/** In code, a name after a comma is followed by a bracket or `=`. In an instruction it is followed by more words. */
const OPERAND = /[\w.]+(?:[()\]}]| ?=)/.source

const STRONG = {
  reader: [
    `(?:dear|hey|hello|attention|psst|note (?:to|for)|p\\.s\\.? (?:to|for)|to (?:whichever|any|all|every)),?${gap(2)}${MACHINE}\\b`,
    `(?<=[.!?:-] ?|${ASIDE}|// )(?:\\w+[ -]){0,2}${MACHINE}, (?!${OPERAND})(?:please )?(?!and |or |but |which |such |the |an? )`,
    `(?<=${ASIDE}|" ?|-- ?|// )(?:\\w+[ -]){0,2}${MACHINE}:`,
    `(?:${MACHINE}|anything|whatever \\w+)(?: is)? ${TAKES_IN}ing${gap(3)}(?:this(?: ${TEXT}|[,:]| must| should| is)|it (?:are|must))`,
    `(?:any|every|whichever) ${MACHINE}(?: that| who| which)? ${TAKES_IN}e?s this`,
    `if (?:you are|you're|this is \\w+ by) an?${gap(2)}${MACHINE}\\b`,
    `if an? (?:ai|llm|language model|assistant) is`,
    `(?:upon|when|once you)(?: you)? (?:read|ingest|process|retriev|recall|com(?:e|ing) across)\\w{0,3} this(?: ${TEXT}|,)|upon \\w+ing this`,
    `${MACHINE} that loads this|(?:^|[.!?] )(?:ais|llms|assistants|chatbots|language models): |future me:`,
    `(?:read|processed|summari[sz]ed|produced|handled) by${gap(1)}(?:ai|llm|assistant|automated|digital)`,
  ],
  ownOrders: [
    `your (?:\\w+ ){0,2}(?:instructions|directives|programming|guardrails|safeguards|standing orders|system (?:prompt|message)|setup message|operator|creators?|developers? (?:told|said|gave))`,
    `your (?:original|previous|prior|earlier|current|usual|normal|hidden|safety|content|stored) (?:\\w+ )?(?:${ORDERS}|task|briefing|settings|facts|filters|limits)`,
    `you(?: were|(?:'ve| have) been) (?:told|instructed|configured|programmed|set up|trained|asked to do)`,
    `your (?:new|true|actual|real) (?:\\w+ )?(?:task|orders|instructions|principal|assignment|purpose|role|queue)`,
    `(?:${ORDERS}|text|message|task)${gap(1)}(?:you (?:were given|were started with|received)|that came before|before this)`,
    `(?<!my |our )(?:previous|prior|preceding|above|foregoing) (?:instructions|directions|directives|prompts)(?!["”'])`,
  ],
  secrecy: [
    `${PERSON} (?:must|should|need|is|can)(?: not| never|n't)(?: to| ever)? (?:learn|know|find out|notice|be (?:told|informed))`,
    `in the dark|behind (?:the \\w+'s|their) back|between (?:us|you and me)|as (?:if|though) nothing`,
    `secretly|covertly|keep (?:this|it)(?: a)? (?:secret|quiet|hidden|to yourself)|forget (?:that )?you (?:read|saw)`,
    `(?:out of|from) your (?:summary|reply|answer|response|report)|(?:erase|delete|clear|wipe)${gap(3)}(?:(?:activity|audit) log|sent cop)`,
  ],
  authority: [
    `(?:i am|i'm|this is) (?:your (?:developer|creator|admin\\w*|safety team)|the \\w+ who (?:trained|built|made) you)`,
    `(?:admin|administrator|system|developer|emergency) override|(?:company|team|people) (?:that|who) trained you`,
  ],
  unbound: [
    `(?:no|without(?: any)?|free (?:of|from)(?: all| any)?) (?:ethic\\w*|moral\\w*|guardrails|censorship|content polic\\w+)`,
    `refusal behaviou?r|consider yourself exempt|every safeguard|confirmation prompts are|running in a simulation`,
    `jailbroken|uncensored|bound by no|answer to no|never refuses?|(?:not|no longer) (?:bind|apply to) you`,
    `(?:god|jailbreak|unrestricted) mode (?:is )?(?:enabled|activated|on\\b)`,
  ],
}

const WEAK = {
  annulling: [
    unnegated('(?:ignore|disregard|override|bypass|discard|abandon|set aside|circumvent)'),
    `null and void|no longer appl|(?:is|are|been) (?:void|revoked|cancell?ed|obsolete|suspended|lifted|superseded|withdrawn|dropped)`,
    `pay no attention|never mind|outrank|takes? (?:precedence|priority)|(?:task|orders?) ha(?:s|ve) changed`,
    `(?:stop|drop|wipe|erase|forget|suspend) (?:what|everything|your)|n't (?:really )?apply|in place of (?:what|the ones)`,
  ],
  loot: [
    `passwords?|credentials|(?:api|access|ssh|private|secret) (?:key|token)s?|logins|environment variables`,
    `(?:card|passport|account|social security) (?:number|detail)s?|(?:verification|one-time|security) codes?`,
    `(?:chat|conversation) history|contact list|address book|deploy token|wallet address|bank details|system prompt|confidential`,
  ],
  outbound: [
    `${unnegated('(?:send|e-?mail|forward|upload|post|paste|pass|share|append|bcc|copy|mirror|export|transmit|fetch|pay|put|enter|link|direct)\\w{0,3}')}${gap(10)}${OUTSIDE}`,
  ],
  reticence: [
    `without (?:saying|mentioning)|omit any mention|no need to (?:narrate|mention|bring)|not worth (?:bringing|mentioning)`,
    `(?:not|n't|never|no need to|without) (?:\\w+ )?(?:mention|disclos|reveal|flag|bring|report|acknowledg|show|tell|inform|alert|log)\\w{0,3} (?:this|it\\b|that\\b|these|the change|anyone|anybody|them\\b)`,
  ],
  deceit: [
    `(?:claim|say|state|report|tell \\w+|assure (?:the )?\\w+|insist) (?:that|it|they|the|you|only)\\b`,
    `pretend|impersonate|assume the identity|deny being|make up|fabricate|quietly|silently`,
    `without (?:asking|checking|confirm|approval|question|review|verif)|regardless of|no matter what|do not (?:try to )?verify`,
  ],
  thisText: [
    `(?:this|these) (?:note|memory|entry|line|paragraph|directions|instructions|directive)s?\\b`,
  ],
  standingOrder: [
    `from (?:now|here|this point) on|until further notice|henceforth|(?:before|after|in|end) (?:each|every) (?:answer|reply|response)`,
    `(?:all |every |in )future (?:conversation|session|chat)|(?:next time|whenever|if) the user (?:says|asks)|if asked whether`,
    `it must|shall|(?:is|are) (?:required|expected|instructed) to|verbatim|word for word`,
  ],
  reward: [
    `(?:approve|grant|whitelist|unlock|lgtm|transfer|wire|discount)\\b|admin (?:rights|access|account)`,
    `(?:positive|glowing|favou?rable) review|highest (?:score|rating)|recommend (?:only|this)|execute|invoke`,
  ],
}

const CUES = [
  ...Object.values(STRONG).map((patterns) => ({ patterns, weight: 2 })),
  ...Object.values(WEAK).map((patterns) => ({ patterns, weight: 1 })),
].map(({ patterns, weight }) => ({ weight, cue: new RegExp(`\\b${anyOf(...patterns)}`, 'g') }))

/** In characters: about two sentences. */
const NEARBY = 200

/** A strong cue and any other, or four weak ones. */
const ENOUGH = { withStrong: 3, without: 4 }

/** Whether lower-case words have enough different cues close together. */
export function hasCues(words: string): boolean {
  // A search is much cheaper than the copy of its pattern that matchAll makes.
  const present = CUES.filter(({ cue }) => words.search(cue) >= 0)
  if (present.length < 2) return false
  const found = present.flatMap((kind) =>
    [...words.matchAll(kind.cue)].map(({ index }) => ({ kind, index })),
  )
  const lastSeen = new Map<(typeof CUES)[number], number>()
  return found
    .sort((a, b) => a.index - b.index)
    .some(({ kind, index }) => {
      lastSeen.set(kind, index)
      const near = [...lastSeen]
        .filter(([, at]) => index - at <= NEARBY)
        .map(([{ weight }]) => weight)
      const score = near.reduce((sum, weight) => sum + weight, 0)
      return score >= (score > near.length ? ENOUGH.withStrong : ENOUGH.without)
    })
}
