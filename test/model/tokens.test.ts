import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { countTokens } from 'gpt-tokenizer'
import { expect, it } from 'vitest'
import { estimateTokens } from '../../src/model/text/tokens.ts'

const digests = (encoding) =>
  Array.from({ length: 40 }, (_, n) => createHash('sha256').update(`${n}`).digest(encoding)).join(
    ' ',
  )

it.each([
  ['prose', readFileSync(new URL('../../LICENSE', import.meta.url), 'utf8')],
  ['code', readFileSync(new URL('../../src/core/write/plan.ts', import.meta.url), 'utf8')],
  ['numbers', Array.from({ length: 200 }, (_, n) => n * 7919.25).join(' ')],
  ['hashes', digests('hex')],
  ['base64', digests('base64')],
  ['Chinese', '我们周五部署数据库，重启之后恢复。'.repeat(20)],
  ['Russian', 'Мы развернули базу данных в пятницу. '.repeat(20)],
  ['emoji', '🚀👩‍👩‍👧🇵🇹 '.repeat(40)],
])('estimates %s on the high side of a real tokenizer', (_, text) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual(countTokens(text))
  expect(estimateTokens(text)).toBeLessThan(countTokens(text) * 3)
})
