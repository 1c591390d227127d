import type { Command } from 'commander'
import type { Provenance } from '../../../core/read/why.ts'
import { inWords, statusInWords } from '../../../model/standing/standing.ts'
import { examples } from '../flags/options.ts'
import { columns, describeItem, describeScope, indented } from '../output/describe.ts'
import { describeDrift } from '../output/describe-drift.ts'
import { describeClaim, describeRelation } from '../output/describe-facts.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addWhy(program: Command): void {
  program
    .command('why')
    .description(
      'Show a memory in full: who said it, when, on what evidence, and what became of it.',
    )
    .argument('<id>')
    .addHelpText('after', examples('why m4k2x9w7q1z8c3vb'))
    .action(async (id: string, _flags: unknown, command: Command) => {
      show(command, await withMemory(command, {}, (memory) => memory.why(id)), describe)
    })
}

function describe(story: Provenance): string {
  const fields: [string, string | undefined][] = [
    ['Standing', statusInWords(story)],
    ['Kind', `${story.kind}, importance ${story.importance}, ${story.temperature}`],
    ['Written by', story.actor],
    ['Origin', story.origin],
    ['Scope', describeScope(story.scope) + (story.private ? ', private' : '')],
    ['Speaker', story.speaker],
    ['Thread', story.thread],
    ['Observed', story.observedAt],
    ['Valid', `from ${story.validFrom}${story.validUntil ? ` until ${story.validUntil}` : ''}`],
    ['Recorded', story.recordedAt],
    ['Confidence', story.confidence?.toString()],
    ['Tags', story.tags.join(', ')],
    ['Anchors', story.anchors.join(', ')],
    ['Ref', story.ref],
    ...Object.entries(story.metadata).map(([name, value]): [string, string] => [
      'Metadata',
      `${name}=${value}`,
    ]),
  ]
  const sections = {
    [story.id]: story.text,
    Provenance: columns(fields.flatMap(([name, value]) => (value ? [[name, value]] : []))),
    'What has changed': (story.reason?.anchors ?? []).map(describeDrift).join('\n'),
    Claims: story.claims.map(describeClaim).join('\n'),
    History: columns(
      story.history.map((step) => [step.at, step.standing, inWords(step), step.actor ?? '']),
    ),
    Cites: listed(story.cites, false),
    'Cites, as inferred from its words': listed(story.cites, true),
    'Cited by': listed(story.citedBy, false),
    'Cited by, as inferred from their words': listed(story.citedBy, true),
    Relations: [...story.relations.map(describeRelation), ...story.related.map(describeItem)].join(
      '\n',
    ),
  }
  const filled = Object.entries(sections).filter(([, body]) => body !== '')
  return filled.map(([title, body]) => `${title}\n${indented(body)}`).join('\n\n')
}

function listed(others: Provenance['cites'], inferred: boolean): string {
  return others
    .filter((other) => other.inferred === inferred)
    .map(describeItem)
    .join('\n')
}
