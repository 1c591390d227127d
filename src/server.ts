import './commonjs.ts'

export { createHandler, type Handler } from './surfaces/http/handler.ts'
export type { Log, LogEntry } from './surfaces/http/log.ts'
export type { HandlerOptions } from './surfaces/http/options.ts'
