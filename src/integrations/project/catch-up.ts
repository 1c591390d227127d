import { existsSync, readFileSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { git } from '../git/git.ts'
import { outsidePauses, type WasOff } from '../machine/pauses.ts'
import { OpenCodeStore } from '../transcripts/opencode.ts'
import { pastConversations } from '../transcripts/past.ts'
import { applyHistory, historySince } from './commits.ts'
import { applyConversation } from './conversations.ts'
import { applyDocument, documentsOf } from './documents.ts'
import { conversationKey, type Following, keyOf, signatureOfTree } from './following.ts'
import type { Instruction } from './instructions.ts'
import { applyShared, removeErased } from './shared.ts'
import { FILLER, type Workspace } from './workspace.ts'

const MOST_HEADS = 50

export interface CatchUp {
  /** How many memories each source has added. */
  added: Record<'shared' | 'commits' | 'documents' | 'conversations', number>
  /** The user's lasting instructions that no hook had saved yet. */
  instructions: Instruction[]
  /** The shared files that were deleted, since their memories are erased. */
  removed: string[]
  problems: string[]
}

export interface CatchUpOptions {
  /** If omitted, no conversation is read. `except` is the id of the conversation in progress. */
  conversations?: { wasOff: WasOff; except?: string | undefined } | undefined
  /** No new step starts after this time. The next call resumes from there. */
  until?: number
}

/** Brings a project's memory up to date with its sources. Each step is idempotent, and is recorded when it completes. */
export async function catchUp(
  workspace: Workspace,
  following: Following,
  { conversations, until = Infinity }: CatchUpOptions = {},
): Promise<CatchUp> {
  const { root } = workspace
  const hasTime = (): boolean => Date.now() < until
  const { erased } = following.read()
  const labels = Object.values(documentsOf(root, { onlyTracked: workspace.bearer !== undefined }))
    .flat()
    .filter((label) => !erased.includes(label))
  const signature = signatureOfTree(root, labels)

  const removed = await removeErased(root, following, workspace.as(FILLER))
  const { added: shared, problems } = await applyShared(workspace, following)
  const documents = await followDocuments(workspace, following, labels, hasTime)
  const commits = hasTime() ? await followHistory(workspace, following) : 0
  if (hasTime()) following.update(() => ({ root, signature }))
  // Conversations are private, so they are not imported into a server, where others may read them.
  const said =
    conversations && !workspace.bearer
      ? await followConversations(workspace, following, conversations, hasTime)
      : undefined
  const { added = 0, instructions = [] } = said ?? {}
  return {
    added: { shared, commits, documents, conversations: added },
    instructions,
    removed,
    problems,
  }
}

async function followHistory(workspace: Workspace, following: Following): Promise<number> {
  const head = git(workspace.root, 'rev-parse', '--verify', 'HEAD')
  const { heads } = following.read()
  if (head === undefined || heads.includes(head)) return 0
  const added = await applyHistory(workspace, historySince(workspace.root, head, heads))
  following.update(() => ({ heads: [...heads, head].slice(-MOST_HEADS) }))
  return added
}

async function followDocuments(
  workspace: Workspace,
  following: Following,
  labels: readonly string[],
  hasTime: () => boolean,
): Promise<number> {
  const { documents: before } = following.read()
  let added = 0
  for (const label of new Set([...labels, ...Object.keys(before)])) {
    const path = resolve(workspace.root, label)
    // A host's notes for another worktree are not in `labels`, but remain valid while their files exist.
    const isGone = isAbsolute(label) ? !existsSync(path) : !labels.includes(label)
    const now = isGone ? '' : keyOf(readFileSync(path, 'utf8'))
    if ((!isGone && before[label] === now) || !hasTime()) continue
    added += await applyDocument(workspace, label, { isGone })
    following.update(({ documents: { [label]: _, ...others } }) => ({
      documents: isGone ? others : { ...others, [label]: now },
    }))
  }
  return added
}

/** Reads only a conversation's new steps, so that erased content does not return in other words. */
async function followConversations(
  workspace: Workspace,
  following: Following,
  { wasOff, except }: NonNullable<CatchUpOptions['conversations']>,
  hasTime: () => boolean,
): Promise<{ added: number; instructions: Instruction[] }> {
  const tree = keyOf(workspace.root)
  const total = { added: 0, instructions: [] as Instruction[] }
  const openCode = new OpenCodeStore()
  try {
    for (const conversation of pastConversations(
      workspace.root,
      openCode,
      following.read().readUntil[tree],
    )) {
      if (!hasTime()) break
      if (conversation.id === except) continue
      const key = conversationKey(conversation.host, conversation.id)
      const all = conversation.steps()
      const { steps: read, handoffs } = following.read()
      const ids = [handoffs[key] ?? []].flat()
      // If the user erased the handoff, do not import its conversation either.
      const isErased =
        ids.length > 0 && (await workspace.as(FILLER).erasures({ ids })).ids.length > 0
      const unread = new Set(isErased ? [] : all.slice(read[key] ?? 0))
      const steps = outsidePauses(all, { wasOff }).steps.filter((step) => unread.has(step))
      const { added, instructions } = await applyConversation(workspace, conversation, steps)
      total.added += added
      total.instructions.push(...instructions)
      // Subtract 1 ms, so that another conversation with the same timestamp is not skipped.
      following.update(({ handoffs: { [key]: _, ...handoffs }, ...before }) => ({
        handoffs,
        steps: { ...before.steps, [key]: all.length },
        readUntil: {
          ...before.readUntil,
          [tree]: Math.min(conversation.updatedAt, Date.now()) - 1,
        },
      }))
    }
  } finally {
    openCode.close()
  }
  return total
}
