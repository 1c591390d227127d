import './commonjs.ts'

export type { FlushReport } from './surfaces/outbox/flush.ts'
export { type KeptWrite, Outbox, type OutboxOptions } from './surfaces/outbox/outbox.ts'
