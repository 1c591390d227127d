import { projectFolderOf, rootAround } from '../../../integrations/git/git.ts'
import { hostOf } from '../../hooks/caller.ts'
import { Conversation } from '../../hooks/conversation.ts'
import type { HookAnswer } from '../../hooks/event.ts'
import { NOTHING, outputOf } from '../../hooks/event.ts'
import { followingOf } from '../store/store-folder.ts'
import './jitless.ts'
import { json } from 'node:stream/consumers'
import { scopeIn } from '../../../integrations/git/project.ts'
import { surroundingHost } from '../../../integrations/hosts/surrounding-host.ts'
import { wasOffFor } from '../../../integrations/machine/pauses.ts'
import { alarmInWords } from '../../../integrations/machine/upkeep-diary.ts'
import { messageOf } from '../../../model/errors.ts'
import { isServer } from '../../../model/location.ts'
import { type Scope, scopeAmong } from '../../../model/scope.ts'
import { printable } from '../../../model/text/printable.ts'
import { validate } from '../../../model/validation.ts'
import { MACHINE_ZONE } from '../../../model/zone.ts'
import { answer, type WritesLoader } from '../../hooks/answer.ts'
import { Bookmark } from '../../hooks/bookmark.ts'
import type { HookClient } from '../../hooks/client.ts'
import { type HookEvent, hookEvent } from '../../hooks/event.ts'
import { defaultStore, diaryOf, switchesOf } from '../store/store-folder.ts'
import type { HookFlags } from './hook-flags.ts'
import { modelsForHook } from './hook-models.ts'

/** In milliseconds since the process began. A host allows 1.5 s at the end of a conversation. */
const DEADLINES = { usually: 2500, atTheEnd: 1200, toWrite: 4500, toWriteAtStart: 9000 }

/**
 * Answers the event on standard input. On any failure it exits promptly with 0. Returns true if it
 * added context to a prompt, since that path runs the code most worth saving in the compile cache.
 */
export async function runHook(flags: HookFlags, loadWrites: WritesLoader): Promise<boolean> {
  const giveUp = (cause: unknown): never => {
    tell(cause)
    process.exit(0)
  }
  let timer: NodeJS.Timeout | undefined
  const stopAt = (deadline: number): void => {
    clearTimeout(timer)
    timer = setTimeout(
      giveUp,
      Math.max(deadline - performance.now(), 0),
      'It took too long.',
    ).unref()
  }
  process.on('uncaughtException', giveUp)
  stopAt(DEADLINES.usually)
  try {
    // The parser's own message would quote the prompt.
    const given = await json(process.stdin).catch(() => giveUp('Its input is not JSON.'))
    const event = validate(hookEvent, given)
    const { hook_event_name: name } = event
    if (name === 'SessionEnd') stopAt(DEADLINES.atTheEnd)
    const allowTime = (): void => {
      if (name !== 'SessionEnd')
        stopAt(DEADLINES[name === 'SessionStart' ? 'toWriteAtStart' : 'toWrite'])
    }
    const { context, lines } = await answerTo(event, flags, { loadWrites, allowTime })
    const output = outputOf(event, { context, lines: lines.map(printable) })
    if (output) process.stdout.write(`${JSON.stringify(output)}\n`)
    return name === 'UserPromptSubmit' && context !== ''
  } catch (error) {
    return giveUp(error)
  }
}

function tell(cause: unknown): undefined {
  process.stderr.write(`asknown hook: ${printable(messageOf(cause))}\n`)
}

async function answerTo(
  event: HookEvent,
  flags: HookFlags,
  { loadWrites, allowTime }: { loadWrites: WritesLoader; allowTime(): void },
): Promise<HookAnswer> {
  const flag = (name: string, variable = ''): string | undefined =>
    typeof flags[name] === 'string' ? flags[name] : process.env[variable] || undefined
  const location = flag('store', 'ASKNOWN_STORE') ?? defaultStore()
  const given = scopeAmong(flags)
  const conversation = new Conversation(location, event)
  const checkout = checkoutOf(event, location)
  const root = rootAround(checkout)
  const actor = hostOf(event, flag('actor') ?? surroundingHost(process.env) ?? 'hook', root)
  if (actor === undefined) return NOTHING
  const scopeAt = (folder: string): Scope => (flags.global ? given : scopeIn(folder, given, 'read'))
  const scope = scopeAt(checkout)
  const switches = switchesOf(location)
  const wasOff = wasOffFor(switches, scope.project, (folder) => scopeAt(folder).project)
  const bookmark = new Bookmark(location, event, wasOff)
  if (!switches.isOn(scope.project)) {
    bookmark.passOver()
    return NOTHING
  }

  const client: HookClient = {
    address: {
      location,
      audit: flag('audit', 'ASKNOWN_AUDIT'),
      schema: flag('schema', 'ASKNOWN_SCHEMA'),
    },
    migrate: !flags['no-migrate'],
    server: isServer(location)
      ? { url: location, token: flag('token', 'ASKNOWN_TOKEN') ?? '', retries: 0 }
      : undefined,
    identity: {
      actor,
      role: 'agent',
      purpose: flag('purpose'),
      scope,
      checkout,
      timeZone: MACHINE_ZONE,
    },
    root,
    following: followingOf(location, scope),
    allowTime,
    // If the embedder cannot be loaded, fall back to keyword search.
    models: () => modelsForHook(flag('models', 'ASKNOWN_MODELS'), location).catch(tell),
  }
  if (client.server && flag('purpose'))
    throw new Error('On a server, --purpose is part of the token.')
  const { context, lines } = await answer({ event, client, bookmark, conversation }, loadWrites)
  const alarm = event.hook_event_name === 'SessionStart' && diaryOf(location, scope.tenant)?.alarm
  return { context, lines: alarm ? [alarmInWords(alarm), ...lines] : lines }
}

/** The agent's working directory or, if the agent is inside a submodule, the working tree where the conversation began. */
function checkoutOf(event: HookEvent, location: string): string {
  const folder = event.cwd ?? process.cwd()
  const notes = new Conversation(location, { ...event, agent_id: undefined })
  const named = process.env.CLAUDE_PROJECT_DIR
  const [noted] = notes.noted('root')
  const start = named ? rootAround(named) : noted
  if (start === undefined && event.hook_event_name === 'SessionStart') {
    notes.note('root', [rootAround(folder) ?? folder])
    return folder
  }
  return projectFolderOf(folder, (root) => root === start)
}
