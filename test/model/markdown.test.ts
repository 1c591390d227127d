import { expect, it } from 'vitest'
import { blocksOfMarkdown } from '../../src/integrations/formats/markdown-blocks.ts'

it('reads a no-break space after a marker as a space', () => {
  const clean = '## Gotchas\n\n- One\n- Two\n\n1. First\n'
  expect(blocksOfMarkdown(clean.replaceAll(' ', '\u00a0'))).toEqual(blocksOfMarkdown(clean))
})
