import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types'
import type { SecretMatch } from './match.ts'

const RULE_PREFIX = '@secretlint/secretlint-rule-'

const UNUSED_RULES = new Set([
  // It would let the scanned text switch the scan off.
  'filter-comments',
  // It looks only at key files.
  'gcp',
  // These report the wrong range, or all of a URL, or miss common forms: see credentials.ts.
  'aws',
  'basicauth',
  'database-connection-string',
  'privatekey',
])

/** A cheap pre-check: every vendor token has at least 20 characters, and ordinary prose has no such run. */
const LONG_RUN = /(?:^|\s)\S{20}/

let found: SecretMatch[] = []

// The rules are driven directly. Secretlint's runner sets every rule up again for each text, keeps
// a profile that grows without end, and is quadratic in the number of findings.
const scanners = rules.flatMap((rule) => {
  const vendor = rule.meta.id.slice(RULE_PREFIX.length)
  if (UNUSED_RULES.has(vendor)) return []
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({
      message: '',
      messageId: String(messageId),
      data,
    }),
    report: ({ range: [start = 0, end = 0] }) =>
      found.push({ kind: `${vendor}-token`, start, end }),
    ignore: () => {},
  }
  return [rule.create(context, {})]
})

/** The tokens of GitHub, Slack, OpenAI and other services, by secretlint's recommended rules. */
export function vendorTokens(text: string): SecretMatch[] {
  if (!LONG_RUN.test(text)) return []
  found = []
  // The rules in use are synchronous, and read no more of a source than this.
  const source = { content: text, filePath: 'memory' } as SecretLintSourceCode
  for (const scanner of scanners) scanner.file?.(source)
  return found
}
