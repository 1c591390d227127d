/** Prefixes of the `ref` of a project's memories, by source. */
export const COMMITS = 'git'
export const CONVERSATIONS = 'conversations'
export const SHARED_FOLDER = '.asknown/memories'
