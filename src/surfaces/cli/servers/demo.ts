import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Command } from 'commander'
import { open } from '../../../integrations/open.ts'
import { bearer } from '../../../model/credential.ts'
import { aside } from '../output/output.ts'
import { tellStory } from './demo-story.ts'
import { showDashboard, type UiFlags } from './ui.ts'

export async function demo(flags: UiFlags, command: Command): Promise<void> {
  const location = await mkdtemp(join(tmpdir(), 'asknown-demo-'))
  try {
    await tellStory({ location })
    const store = await open({ location })
    try {
      aside(command, 'This store is made up, and is deleted when you stop. Yours is not touched.')
      const visitor = bearer.parse({ actor: 'visitor', role: 'owner' })
      await showDashboard(store, { bearer: visitor }, flags, command)
    } finally {
      await store.close()
    }
  } finally {
    await rm(location, { recursive: true, force: true })
  }
}
