import type { Fact } from 'asknown'
import { valueInWords } from '../../ui/format.ts'

export function answerInWords({ status, value, sides = [], missing = [] }: Fact): string {
  if (status === 'known') return valueInWords(value)
  if (status === 'contested') return `Contested: ${sides.map(valueInWords).join(' or ')}`
  return status === 'unknown' ? 'Not known' : `Depends on ${missing.join(', ')}`
}
