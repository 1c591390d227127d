import {
  fieldsAt,
  misshapen,
  type SettingsText,
  valueAt,
  withoutEmpty,
} from '../config/settings.ts'

const KEY = 'permissions'
const RULES = [KEY, 'allow']

/** When it runs unattended, Claude Code refuses any tool that no rule allows. A user's deny rule still wins. */
export function withAllowRule(settings: SettingsText, rule: string): SettingsText {
  const rules = fieldsAt(settings, [KEY])?.allow ?? []
  if (!Array.isArray(rules)) throw misshapen(RULES, 'a list')
  return rules.includes(rule) ? settings : settings.set([...RULES, rules.length], rule)
}

export function withoutAllowRule(settings: SettingsText, rule: string): SettingsText {
  const rules = valueAt(settings.value, RULES)
  if (!Array.isArray(rules) || !rules.includes(rule)) return settings
  return withoutEmpty(
    settings.remove(rules.length === 1 ? RULES : [...RULES, rules.indexOf(rule)]),
    KEY,
  )
}

export function allowRuleExcerpt(settings: SettingsText, rule: string): string {
  const rules = valueAt(settings.value, RULES)
  return Array.isArray(rules) && rules.includes(rule)
    ? settings.excerpt([KEY], { allow: [rule] })
    : ''
}
