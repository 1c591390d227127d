import { hash } from 'node:crypto'
import { statSync } from 'node:fs'
import untildify from 'untildify'
import type { Pauses, WasOff } from '../../integrations/machine/pauses.ts'
import { Conversation } from './conversation.ts'
import type { HookEvent } from './event.ts'

/** `paused`: memory was off at some point in the current turn. `skipped`: such a turn has ended. */
type Turn = 'open' | 'paused' | 'skipped'

/** The sources of a `SessionStart` whose transcript begins with an earlier conversation. */
const COPIED = ['resume', 'fork']

/** The sources of a `SessionStart` whose transcript begins empty. */
const FRESH = ['startup', 'clear']

/**
 * How far a conversation's transcript has been captured or skipped. Messages from while memory is off
 * are skipped. Subagents share the bookmark, since their events name the same transcript.
 */
export class Bookmark implements Pauses {
  readonly wasOff: WasOff
  readonly #event: HookEvent
  readonly #notes: Conversation
  /** A hash of the transcript's path, since a byte offset is only valid for one file. */
  readonly #transcript: string
  readonly #size: number

  constructor(store: string, event: HookEvent, wasOff: WasOff) {
    const path = untildify(event.transcript_path ?? '')
    this.wasOff = wasOff
    this.#event = event
    this.#notes = new Conversation(store, { session_id: event.session_id, agent_id: undefined })
    this.#transcript = hash('sha256', path, 'base64url')
    this.#size = (path && statSync(path, { throwIfNoEntry: false })?.size) || 0
  }

  /** Undefined for a transcript that is new to the hooks, or was rewritten. */
  get bytesRead(): number | undefined {
    const last = this.#notes.noted('bookmark').findLast((one) => one.startsWith(this.#transcript))
    const bytes = Number(last?.split(' ')[1])
    return bytes <= this.#size ? bytes : undefined
  }

  get isFollowed(): boolean {
    return this.bytesRead !== undefined
  }

  get followsPause(): boolean {
    return this.#turn !== 'open' || (!this.isFollowed && this.wasOff({}))
  }

  /** Handles an event while memory is off. */
  passOver(): void {
    this.#skip(this.#endsTurn ? 'skipped' : 'paused')
  }

  /** Handles an event while memory is on. Returns whether its turn may be captured. */
  advance(): boolean {
    const { hook_event_name: name, source = '' } = this.#event
    const isStart = name === 'SessionStart' && source !== 'compact'
    const beginsTurn = isStart || name === 'UserPromptSubmit'
    if (this.#turn === 'paused') {
      // A turn that the user interrupts has no Stop.
      if (beginsTurn || this.#endsTurn) this.#skip('skipped')
      return false
    }
    const isCopy = isStart && COPIED.includes(source)
    const mayHoldPause = beginsTurn && !this.isFollowed && this.wasOff({})
    if (isStart && FRESH.includes(source) && this.#size === 0) this.#note(0, 'open')
    else if (mayHoldPause) this.#skip('skipped')
    else if (isCopy) this.#skip(this.#turn)
    return true
  }

  /** Moves the bookmark after a capture. */
  moveTo(bytes: number, { endsPaused }: { endsPaused: boolean }): void {
    this.#note(bytes > 0 ? bytes : undefined, endsPaused ? 'skipped' : 'open')
  }

  get #turn(): Turn {
    const noted = this.#notes.noted('turn').at(-1)
    return noted === 'paused' || noted === 'skipped' ? noted : 'open'
  }

  get #endsTurn(): boolean {
    const { hook_event_name: name, agent_id: subagent } = this.#event
    return subagent === undefined && (name === 'Stop' || name === 'SessionEnd')
  }

  /** An empty transcript may be a copy that the host has not written yet, so no offset is recorded for it. */
  #skip(turn: Turn): void {
    this.#note(this.#size > 0 ? this.#size : undefined, turn)
  }

  #note(bytes: number | undefined, turn: Turn): void {
    if (bytes !== undefined && bytes !== this.bytesRead)
      this.#notes.note('bookmark', [`${this.#transcript} ${bytes}`])
    if (turn !== this.#turn) this.#notes.note('turn', [turn])
  }
}
