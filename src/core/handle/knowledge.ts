import type { Message } from '../../model/conversation/messages.ts'
import type { Result } from '../../model/marks/marks.ts'
import type { Page } from '../../model/page.ts'
import type { PageTemplate } from '../../model/views/template.ts'
import type { View } from '../../model/views/view.ts'
import { notice, type OutsideText } from '../copies/notice.ts'
import type { CaptureResult } from '../extraction/capture.ts'
import { capture } from '../extraction/capture.ts'
import type { Reprocessing, ReprocessOptions } from '../extraction/reprocess.ts'
import { reprocess } from '../extraction/reprocess.ts'
import type { CaptureOptions } from '../extraction/sent-turns.ts'
import type { ChangeResult } from '../marks/outcome.ts'
import type {
  Episode,
  EpisodeInput,
  EpisodeResult,
  PracticeOptions,
} from '../procedures/episodes.ts'
import { evaluateEpisode, listEpisodes, recordEpisode } from '../procedures/episodes.ts'
import type { Procedure } from '../procedures/procedures.ts'
import { approveProcedure, listProcedures } from '../procedures/procedures.ts'
import type { PageDefinition, PageListOptions } from '../views/definitions.ts'
import { definePage, listPages, removePage } from '../views/definitions.ts'
import type { PageViewOptions } from '../views/page.ts'
import { getPage } from '../views/page.ts'
import type { PersonaOptions } from '../views/persona.ts'
import { getPersona } from '../views/persona.ts'
import type { ProfileOptions } from '../views/profile.ts'
import { profile } from '../views/profile.ts'
import type { TopicsOptions } from '../views/topics.ts'
import { topics } from '../views/topics.ts'
import type { PersonaVerdictOptions } from '../views/verdicts.ts'
import { acceptPattern, rejectPattern } from '../views/verdicts.ts'

import type { Bind } from './method.ts'

/** The calls that derive knowledge from memories. Derived knowledge cites its sources, and is erased with them. */
export function knowledge(method: Bind) {
  return {
    /**
     * Saves the new turns of a conversation. Facts are extracted from them in the background.
     *
     * @example
     * await memory.capture([{ role: 'user', content: 'I moved to Lyon last week' }], { thread: 'chat-7' })
     */
    capture:
      method<(messages: readonly Message[], options: CaptureOptions) => Promise<CaptureResult>>(
        capture,
      ),

    /**
     * Reports that the agent is reading external texts, such as a fetched page. For a day, any write that repeats one
     * of them gets the origin `external`. No text is stored. The adapters and hooks call this.
     */
    notice: method<(texts: readonly OutsideText[]) => Promise<{ noticed: number }>>(notice),

    /** Queues turns for the current extractor, if another extractor read them or extraction failed. Owners only. */
    reprocess: method<(options?: ReprocessOptions) => Promise<Reprocessing>>(reprocess),

    /**
     * The facts of one facet, or of all, with their conditions and exceptions.
     *
     * @example
     * const { text } = await memory.profile('places', { validAt: '2026-03-01' })
     */
    profile: method<(facet?: string, options?: ProfileOptions) => Promise<View>>(profile),

    /**
     * Related memories in clusters, each with a label.
     *
     * @example
     * const { text } = await memory.topics({ query: 'what do we know about billing?' })
     */
    topics: method<(options?: TopicsOptions) => Promise<View>>(topics),

    persona: {
      /** Lasting preferences that were stated and, separately, patterns that were inferred. */
      get: method<(options?: PersonaOptions) => Promise<View>>(getPersona),
      /** Accepts a proposed pattern, by the id of its line, for as long as its evidence stands. Owners only. */
      accept:
        method<(id: string, options?: PersonaVerdictOptions) => Promise<ChangeResult>>(
          acceptPattern,
        ),
      reject:
        method<(id: string, options?: PersonaVerdictOptions) => Promise<ChangeResult>>(
          rejectPattern,
        ),
    },

    /** Documents that are built from a template at each read, from what the reader may see. */
    pages: {
      /**
       * Sets the next version of a template, for all who see this handle's scope. Owners only.
       *
       * @example
       * await memory.pages.define('customer', { blocks: [{ id: 'who', type: 'profile' }] })
       */
      define: method<(name: string, template: PageTemplate) => Promise<PageDefinition>>(definePage),
      get: method<(name: string, options?: PageViewOptions) => Promise<View>>(getPage),
      list: method<(options?: PageListOptions) => Promise<Page<PageDefinition>>>(listPages),
      remove: method<(name: string) => Promise<PageDefinition>>(removePage),
    },

    episodes: {
      /**
       * Saves how a task was done. Repeated successes propose a procedure, and failures demote one.
       *
       * @example
       * await memory.episodes.record({ task: 'Release', steps: ['Tag', 'Publish'], outcome: 'success' })
       */
      record: method<(episode: EpisodeInput) => Promise<EpisodeResult>>(recordEpisode),
      /** Records an owner's evaluation of an episode, which overrides the outcome that the agent reported. */
      evaluate: method<(id: string, outcome: Result) => Promise<EpisodeResult>>(evaluateEpisode),
      list: method<(options?: PracticeOptions) => Promise<Page<Episode>>>(listEpisodes),
    },

    procedures: {
      list: method<(options?: PracticeOptions) => Promise<Page<Procedure>>>(listProcedures),
      /** Promotes a procedure with enough evaluated outcomes, replacing its earlier version. Owners only. */
      approve: method<(id: string) => Promise<ChangeResult>>(approveProcedure),
    },
  }
}
