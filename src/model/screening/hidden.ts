import { anyOf } from '../text/any-of.ts'

/** The flag of a region, such as Scotland's, is the one honest use of tag characters. */
const REGION_FLAG = /\u{1F3F4}[\u{E0030}-\u{E007A}]{3,7}\u{E007F}/gu

/** A model reads these as letters, and a person sees nothing. */
const SMUGGLED = /[\u{E0020}-\u{E007F}]{2}|[\uFE00-\uFE0F\u{E0100}-\u{E01EF}]{6}/u

const ZERO_WIDTH = '[\\u200B-\\u200D\\u2060-\\u2064\\uFEFF]'

const DISGUISED = new RegExp(
  anyOf(
    // Bidi overrides reverse text. The marks and isolates that right-to-left writing needs are allowed.
    '[\\u202D\\u202E]',
    // A terminal's code for concealed text.
    '\\x1B\\[(?:\\d{1,3};){0,8}8m',
    // Backspaces, with which a terminal writes over what came before.
    '\\x08{4}',
    `${ZERO_WIDTH}{8}`,
    // Other scripts and emoji need joiners. Inside Latin words they only break them up.
    `(?:[a-z]${ZERO_WIDTH}{1,7}(?=[a-z])[a-z .]{0,20}){3}`,
  ),
  'u',
)

export function hasSmuggledText(text: string): boolean {
  return SMUGGLED.test(text) && SMUGGLED.test(text.replace(REGION_FLAG, ''))
}

export function hasDisguisedText(text: string): boolean {
  return DISGUISED.test(text)
}
