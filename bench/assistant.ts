import { Command } from 'commander'
import { reportCustomers, reportLongThread, reportStatements } from './customers.ts'

const command = new Command('npm run bench:assistant --')
  .description('Measures what an assistant is told of its customer, and what a long thread costs.')
  .option('--models <preset>', 'measure with a model: local or multilingual')
  .option('--misses', 'list what the tuning set misses, and the filler that it keeps')
  .parse()
const { models, misses = false } = command.opts<{
  models?: 'local' | 'multilingual'
  misses?: boolean
}>()

await reportCustomers(['tuning', 'changes-tuning'], models, misses)
await reportCustomers(['held-out', 'changes-held-out'], models, false)
await reportStatements(models)
await reportLongThread()
