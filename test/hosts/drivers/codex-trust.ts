import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'safe-stable-stringify'

const EVENTS_WITHOUT_MATCHER = ['user_prompt_submit', 'stop']
const TRUST_TABLE = /\n\[hooks\.state\..*\]\ntrusted_hash = .*\n/g

/** Records in `config.toml` that the user trusts every hook, as the `/hooks` dialog of Codex does. */
export function trustCodexHooks(home, repo) {
  const config = join(home, '.codex', 'config.toml')
  const tables = [home, repo]
    .map((folder) => join(folder, '.codex', 'hooks.json'))
    .filter((file) => existsSync(file))
    .flatMap(hooksIn)
    .map(({ key, hash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hash}"\n`)
  writeFileSync(config, readFileSync(config, 'utf8').replace(TRUST_TABLE, '') + tables.join(''))
}

function hooksIn(file) {
  const { hooks = {} } = JSON.parse(readFileSync(file, 'utf8'))
  return Object.entries(hooks).flatMap(([name, groups]) => {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    return groups.flatMap(({ matcher, hooks: handlers }, group) =>
      handlers.map((handler, index) => ({
        key: `${file}:${event}:${group}:${index}`,
        hash: hashOf(event, matcher, handler),
      })),
    )
  })
}

/** Codex hashes a hook with its defaults filled in, its timeout clamped and its keys sorted. */
function hashOf(event, matcher, { type, command, timeout, async = false, statusMessage }) {
  const seconds = event === 'session_end' ? Math.min(timeout ?? 1, 3) : (timeout ?? 600)
  const identity = {
    event_name: event,
    matcher: EVENTS_WITHOUT_MATCHER.includes(event) ? undefined : matcher,
    hooks: [{ type, command, timeout: Math.max(seconds, 1), async, statusMessage }],
  }
  return `sha256:${createHash('sha256').update(stringify(identity)).digest('hex')}`
}
