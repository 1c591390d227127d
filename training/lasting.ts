import { featuresOf, LABELS } from '../src/model/lasting/features.ts'
import { train } from './regression.ts'
import { saveWeights, sentencesIn } from './sentences.ts'

// Trains the classifier of what a user says to a coding agent.
const examples = sentencesIn('lasting', LABELS).map(({ sentence, label }) => ({
  features: featuresOf(sentence),
  label,
}))
saveWeights('lasting', train(examples, { fewest: 3, penalty: 0.7, smallest: 12 }))
