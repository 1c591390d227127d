import type { RecalledItem } from '../../../core/recall/bundle.ts'
import { describeItem, paragraph } from './describe.ts'

export function describeRecalled(item: RecalledItem): string {
  const { score, signals } = item
  if (!signals) return describeItem(item)
  const named = (numbers: Record<string, number>): string[] =>
    Object.entries(numbers).map(([name, number]) => `${name} ${number.toFixed(2)}`)
  const product = [`(${named(signals.parts).join(' + ')})`, ...named(signals.factors)].join(' × ')
  return paragraph(describeItem(item), `Score ${score.toFixed(2)} = ${product}`)
}

export function degradedInWords(aid: string): string {
  if (aid === 'vectors')
    return 'Some memories were ranked by their words alone. To embed them, run: asknown reindex'
  const what = aid === 'learning' ? 'learning store' : aid
  return `The ${what} failed or was slow, so this was ranked without it. Run: asknown doctor`
}
