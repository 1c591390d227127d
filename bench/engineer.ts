import { resolve } from 'node:path'
import { Command } from 'commander'
import { reportDecisions } from './decisions.ts'
import { reportLasting } from './lasting.ts'
import { reportReversals } from './reversals.ts'
import { reportStaleness } from './staleness.ts'

const SETS = ['tuning', 'held-out']

const command = new Command('npm run bench:engineer --')
  .description(
    'Measures what a coding agent is told: past decisions, instructions, reversals and staleness.',
  )
  .argument('[file]', 'sde-bench, as gzipped JSON')
  .option('--models <preset>', 'also measure the reversals with a model: local or multilingual')
  .parse()
const { models } = command.opts<{ models?: 'local' | 'multilingual' }>()

// npm runs a script in the package's folder, and says where it was called from.
for (const file of command.args) await reportDecisions(resolve(process.env.INIT_CWD ?? '', file))
reportLasting(SETS)
await reportReversals(SETS)
if (models) await reportReversals(SETS, models)
await reportStaleness()
