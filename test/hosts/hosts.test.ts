import { describe, expect, it } from 'vitest'
import { repository } from '../support/repository.ts'
import { HOSTS } from './hosts.ts'

const BRIEFED = 'Releases are cut from the branch stable'
const ASKED = 'The invoice rounding follows the legacy ledger'
const ANCHORED = 'Tokens are checked before their expiry'
const SAVED = 'The staging database resets every night'

describe.skipIf(process.platform !== 'linux').each(HOSTS)('the real $name', (host) => {
  it('gets the brief, the memories of a prompt and of a file, saves one, and hands off', async () => {
    const { cli, root, json, run } = repository({ 'jwt.txt': 'one\ntwo\n' })
    const { home } = cli
    await host.prepare(home, root)
    expect(json(['init', '--yes', '--models', 'off']).hosts).toContain(host.name)
    await host.trustHooks(home, root)
    expect(run(['doctor']).stdout).not.toContain('FAIL')
    json(['remember', BRIEFED, '--kind', 'constraint'])
    json(['remember', ASKED])
    json(['remember', ANCHORED, '--anchor', 'jwt.txt'])

    const { requests } = await host.converse({
      home,
      repo: root,
      prompt: 'Fix the invoice rounding. From now on write commit messages in English.',
      steps: [
        { read: 'jwt.txt' },
        { edit: 'jwt.txt', from: 'one', to: 'uno' },
        { mcp: 'remember', arguments: { text: SAVED } },
      ],
      answer: 'Halves now round down, and the tests are still missing.',
    })
    const [first, afterRead, afterEdit] = requests
    expect(JSON.stringify(JSON.parse(first).tools)).toMatch(/asknown[\s\S]*Save something/)
    expect(first).toContain(BRIEFED)
    expect(first).toContain(ASKED)
    expect(first).not.toContain(ANCHORED)
    expect(afterRead).toContain(ANCHORED)
    expect(afterEdit).toContain('+ uno')
    expect(json(['list']).items).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ text: SAVED, actor: host.name, standing: 'current' }),
        expect.objectContaining({
          text: 'From now on write commit messages in English.',
          origin: 'user',
        }),
      ]),
    )

    const next = await host.converse({
      home,
      repo: root,
      prompt: 'Go on',
      steps: [],
      answer: 'Yes.',
    })
    for (const part of [
      'Task: Fix the invoice rounding.',
      'the tests are still missing',
      'Files touched: jwt.txt',
      'commit messages in English',
    ])
      expect(next.requests[0]).toContain(part)
  })
})
