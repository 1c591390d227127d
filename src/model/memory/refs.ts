/** What the `ref` of a project's memory begins with, by where the memory came from. */
export const COMMITS = 'git'
export const CONVERSATIONS = 'conversations'
export const SHARED_FOLDER = '.asknown/memories'
