import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { featuresOf, LABELS } from '../src/model/lasting/features.ts'
import { train } from './regression.ts'

// Trains the classifier of what a user says to a coding agent, on the model-labelled sentences in `lasting/`.
const folder = new URL('lasting/', import.meta.url)
const examples = readdirSync(folder)
  .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').trim().split('\n'))
  .map((line) => {
    const [label = '', sentence = ''] = line.split('\t')
    return { features: featuresOf(sentence), label: LABELS.indexOf(label) }
  })
const weights = train(examples, { fewest: 3, penalty: 0.7, smallest: 12 })
writeFileSync(
  new URL('../src/model/lasting/weights.json', import.meta.url),
  `${JSON.stringify(weights)}\n`,
)
console.log(`${examples.length} sentences, ${Object.keys(weights).length} features`)
