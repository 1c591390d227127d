import { Document } from '@langchain/core/documents'
import { BaseRetriever } from '@langchain/core/retrievers'
import { ensureConfig, type RunnableConfig } from '@langchain/core/runnables'
import type { RecalledItem } from '../../../core/recall/bundle.ts'
import { frame, toEntry } from '../../../model/prompt/frame.ts'
import { toQuery } from '../../../model/text/telling-parts.ts'
import { AdapterLink, type MemorySource } from '../link.ts'
import type { ToolOptions } from '../tools.ts'

type Search = (query: string) => Promise<Document<RecalledItem>[]>

/**
 * A retriever whose documents are memories, each framed for a prompt, with the item as its metadata.
 * A function in place of a handle is given the call's config.
 */
export class AsknownRetriever extends BaseRetriever<RecalledItem> {
  override lc_namespace = ['asknown', 'retrievers']
  readonly #link: AdapterLink<RunnableConfig>
  readonly #options: ToolOptions

  constructor(memory: MemorySource<RunnableConfig>, options: ToolOptions = {}) {
    super()
    this.#link = new AdapterLink(memory, options)
    this.#options = options
  }

  /** LangChain does not pass the config to `_getRelevantDocuments`, so each call creates its own retriever. */
  override invoke(query: string, config?: RunnableConfig): Promise<Document<RecalledItem>[]> {
    const search: Search = async (text) => {
      const bundle = await this.#link.attempt('recall', ensureConfig(config), (memory) =>
        memory.recall(toQuery(text), this.#options.recall),
      )
      return (bundle?.items ?? []).map(
        (item) =>
          new Document({ id: item.id, pageContent: frame([toEntry(item)]), metadata: item }),
      )
    }
    return new OneSearch(this, search).invoke(query, { runName: this.getName(), ...config })
  }
}

class OneSearch extends BaseRetriever<RecalledItem> {
  override lc_namespace: string[]
  override _getRelevantDocuments: Search

  constructor({ lc_namespace, callbacks, tags, metadata }: AsknownRetriever, search: Search) {
    super({ callbacks, tags, metadata })
    this.lc_namespace = lc_namespace
    this._getRelevantDocuments = search
  }
}
