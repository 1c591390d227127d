import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parseSettings } from '../../src/integrations/hosts/config/parse-settings.ts'
import { withGuidance, withoutGuidance } from '../../src/integrations/hosts/connection/agents-md.ts'
import {
  hooksIn,
  withHooks,
  withoutHooks,
} from '../../src/integrations/hosts/connection/hook-entries.ts'
import { withoutPassword } from '../../src/integrations/hosts/connection/passwords.ts'
import {
  launchIn,
  withoutServer,
  withServer,
  withVariable,
} from '../../src/integrations/hosts/connection/server-entry.ts'
import { knownHosts } from '../../src/integrations/hosts/hosts.ts'
import { canonical } from '../../src/model/json.ts'
import { forAll, misspelled, oneOf, spoiledJson, textOf, unlessRefused } from '../support/fuzz.ts'

const [claudeCode, codex] = ['claude-code', 'codex'].map((wanted) =>
  knownHosts('/project').find(({ name }) => name === wanted),
)
const WORDS = ['asknown', 'mcp']

const withLineEnds = (texts) =>
  fc.tuple(texts, oneOf(['\n', '\r\n'])).map(([text, end]) => text.replaceAll('\n', end))

/** Each `~` is a place for white space or a comment, and each `?` for a trailing comma. */
const jsonFiles = withLineEnds(
  fc
    .tuple(
      oneOf([
        '~{~"theme"~:~"dark"~?}~',
        '~{~"mcpServers":~{~"other":~{"url": "http://a"}~?}~,~"z":~[~1~?]~?}~',
        '~{~"hooks":~{~"Stop":~[~{"hooks": [{"command": "say done"}]}~?]~?}~?}~',
      ]),
      fc.infiniteStream(
        oneOf(['', '', ' ', '\n', '\n  ', '\n\t', '\n\n', ' // a, }\n', '/* " */']),
      ),
      fc.infiniteStream(oneOf(['', '', ','])),
    )
    .map(([shape, gaps, commas]) =>
      shape.replace(/[~?]/g, (mark) => (mark === '~' ? gaps : commas).next().value),
    ),
)

const tomlFiles = withLineEnds(
  fc
    .shuffledSubarray([
      '',
      '',
      '  ',
      '# a note',
      'model = "x" # why',
      '[mcp_servers.other]',
      '[[list]]',
      'text = """\n[mcp_servers.asknown]\n"""',
      'a.b = { c = [1, 2] }',
      'when = 2026-03-04',
    ])
    .map((lines) => `top = 1\n${lines.join('\n')}`),
)

describe.each([
  ['JSON', 'a.json', claudeCode, jsonFiles],
  ['TOML', 'a.toml', codex, tomlFiles],
])('a server that is added to %s', (_, path, host, files) => {
  it('changes no other setting, and its removal gives the same bytes', () =>
    forAll([files, textOf(['--flag'])], (text, word) => {
      const before = parseSettings(path, text)
      const words = [...WORDS, word.toWellFormed()]
      const after = withServer(before, host, words)
      expect(launchIn(after, host).words).toEqual(words)
      const { asknown, ...others } = after.value[host.key]
      expect(canonical({ ...after.value, [host.key]: others })).toBe(
        canonical({ [host.key]: {}, ...before.value }),
      )
      expect(withoutServer(after, host).text).toBe(text)
    }))

  it('is there and can be removed even if the file is misspelled, or else is refused', () =>
    forAll([misspelled(files)], async (text) => {
      const after = await unlessRefused(() => withServer(parseSettings(path, text), host, WORDS))
      if (!after) return
      expect(launchIn(after, host).words).toEqual(WORDS)
      expect(launchIn(withoutServer(after, host), host)).toBeUndefined()
    }))
})

it('hooks are added once, and their removal gives the same bytes', () =>
  forAll([jsonFiles, textOf(['ann'])], (text, value) => {
    const add = (settings) =>
      withHooks(settings, claudeCode.hooks, ['asknown'], [{ name: '--actor', value: `a${value}` }])
    const after = add(parseSettings('a.json', text))
    expect(hooksIn(after)).toHaveLength(7)
    expect(add(after).text).toBe(after.text)
    expect(withoutHooks(after, claudeCode.hooks).text).toBe(text)
  }))

it('spoiled entries of ours are edited, or refused with a reason', () => {
  const connected = {
    mcpServers: { asknown: { command: 'asknown', args: ['mcp'], env: { A: 'b' } } },
    hooks: { Stop: [{ hooks: [{ command: `asknown hook --actor 'a b' --store "c d"` }] }] },
  }
  const edits = [
    (settings) =>
      withVariable(withServer(settings, claudeCode, WORDS), claudeCode, 'ASKNOWN_TOKEN'),
    (settings) => withHooks(settings, claudeCode.hooks, ['asknown'], []),
    (settings) => withoutHooks(withoutServer(settings, claudeCode), claudeCode.hooks),
  ]
  return forAll([spoiledJson([connected])], async (text) => {
    for (const edit of edits) await unlessRefused(() => edit(parseSettings('a.json', text)))
  })
})

it("a hook's command is read, however it is quoted", () =>
  forAll([textOf(['\\', '"', "'", 'a'], 8)], (rest) => {
    const hooks = { Stop: [{ hooks: [{ command: `asknown hook ${rest}` }] }] }
    hooksIn(parseSettings('a.json', JSON.stringify({ hooks })))
  }))

it('guidance is added once, and its removal gives the same bytes', () =>
  forAll(
    [withLineEnds(textOf(['# Rules', '\n', '  ']).map((text) => text.replaceAll('\r', '')))],
    (text) => {
      const after = withGuidance(text)
      expect(withGuidance(after)).toBe(after)
      expect(withoutGuidance(after)).toBe(text)
    },
  ))

it("a store's URL never keeps its password, however that is spelled", () =>
  forAll([textOf(['SECRET'], 5)], async (password) => {
    const url = `postgres://ann:${password}@db/shop`
    expect((await unlessRefused(() => withoutPassword(url))) ?? '').not.toContain('SECRET')
  }))
