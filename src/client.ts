export { AsknownError } from './model/errors.ts'
export { type ConnectOptions, connect, type NarrowOptions } from './surfaces/client/connect.ts'
export type * from './types.ts'
