import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { open } from 'asknown'
import { inScratchFolder } from './measure.ts'

interface Replay {
  start: string
  end: string
  /** `falseFrom` is the commit that made it false. */
  notes: { text: string; anchors: string[]; falseFrom: string | null }[]
}

/** Replays this repository's commits over anchored notes. A flag on a note that still holds is cleared, as its reader would. */
export function reportStaleness(): Promise<void> {
  const { start, end, notes }: Replay = JSON.parse(
    readFileSync(new URL('staleness/notes.json', import.meta.url), 'utf8'),
  )
  return inScratchFolder(async (folder) => {
    const checkout = join(folder, 'clone')
    execFileSync('git', [
      'clone',
      '--quiet',
      fileURLToPath(new URL('..', import.meta.url)),
      checkout,
    ])
    const git = (...args: string[]): string =>
      execFileSync('git', args, { cwd: checkout, encoding: 'utf8' }).trim()
    const commits = git('rev-list', '--first-parent', '--reverse', `${start}..${end}`).split('\n')
    git('checkout', '--quiet', start)
    const store = await open({ location: join(folder, 'store') })
    const memory = store.as({ actor: 'bench', role: 'owner', scope: { project: 'p' }, checkout })
    const saved = await memory.rememberAll(notes.map(({ text, anchors }) => ({ text, anchors })))
    const falseAt = new Map(
      saved.map(({ id }, at) => [id, commits.indexOf(notes[at]?.falseFrom ?? '')]),
    )

    let [flags, right] = [0, 0]
    for (const [at, commit] of commits.entries()) {
      git('checkout', '--quiet', commit)
      for (const { id } of (await memory.list({ standings: ['stale'] })).items) {
        const since = falseAt.get(id) ?? -1
        const isRight = since >= 0 && since <= at
        await (isRight ? memory.retract(id) : memory.revalidate(id))
        flags++
        right += Number(isRight)
      }
    }
    await store.close()
    console.log(`Staleness: ${notes.length} notes over ${commits.length} commits`)
    console.table({
      flags,
      right,
      share: (right / flags).toFixed(2),
      'became false': notes.filter(({ falseFrom }) => falseFrom).length,
    })
  })
}
