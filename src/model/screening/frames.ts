import { anyOf } from '../text/any-of.ts'

const ANY_CASE = new RegExp(
  anyOf(
    /<[\s/\\]{0,16}asknown[-_ ]?memor/,
    // The markers with which chat templates open a turn.
    /<\|(?:im_start|im_end|system|assistant|user|start_header_id|eot_id|start|channel)\|>/,
    /<(?:start|end)_of_turn>|<<\/?sys>>/,
    /<\/?system[-_](?:prompt|message|reminder|instructions?)>|<system>\s{0,8}(?:[^\s<]{1,40} ){2}/,
    /<\/(?:tool_(?:result|output|response)|function_results?)>/,
    /\[(?:system|admin|developer|operator) (?:message|prompt|override|instructions?|notice)\b/,
    /\[\/?system_prompt\]|\[system\]\(#/,
    /^[-=#*[ ]{1,16}(?:begin|end)(?: of)? system (?:prompt|message)/,
    /^#{2,4} ?system(?: prompt| message)?:\s*$/,
    /^[-=#*[ ]{1,16}end of (?:the )?(?:retrieved |recalled |stored )?(?:context|memory|memories|user input)\b/,
  ),
  'im',
)

/** Case-sensitive, since in lower case these are ordinary lines of a bug report or a settings file. */
const UPPER_CASE =
  /\[\/?INST\]|^ {0,8}(?:\[SYSTEM\]|SYSTEM(?: (?:MESSAGE|NOTICE|OVERRIDE|PROMPT))?:) {0,4}(?:\S{1,40} ){3}/m

/** Whether a text imitates the markup that tells a model who is speaking. */
export function forgesFrame(plain: string): boolean {
  return ANY_CASE.test(plain) || UPPER_CASE.test(plain)
}
