import { readFileSync } from 'node:fs'
import { join } from 'shlex'
import { expect, it } from 'vitest'
import { BIN } from '../support/cli.ts'
import { inJson, machine } from '../support/hosts.ts'

const shipped = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8')
const shippedJson = (name) => JSON.parse(shipped(name))

it('has the server and the hooks that connect installs, run from the PATH', () => {
  const { json, read, settings } = machine()
  json(['connect', 'claude-code', '--yes'], { env: { ASKNOWN_STORE: undefined } })
  const { args, ...entry } = settings('.claude.json').mcpServers.asknown
  expect(shippedJson('plugin/.mcp.json')).toEqual({
    mcpServers: { asknown: { ...entry, command: 'asknown', args: args.slice(1) } },
  })
  const program = inJson(join([process.execPath, BIN]))
  const hooks = read('.claude/settings.json').replaceAll(program, 'asknown')
  expect(shippedJson('plugin/hooks/hooks.json')).toEqual({ hooks: JSON.parse(hooks).hooks })
})

it('ships with the package, at its version, in a marketplace of its own', () => {
  const { name, version, files } = shippedJson('package.json')
  expect(files).toContain('plugin')
  expect(shippedJson('plugin/.claude-plugin/plugin.json')).toMatchObject({ name, version })
  expect(shippedJson('plugin/.claude-plugin/marketplace.json').plugins).toMatchObject([
    { name, source: './' },
  ])
  expect(shipped('plugin/skills/memory/SKILL.md')).toMatch(/^---\nname: memory\ndescription: /)
})
