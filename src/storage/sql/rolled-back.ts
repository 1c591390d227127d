import { AsknownError } from '../../model/errors.ts'

/** An error after which the transaction certainly did not commit: a lock timeout, or a rejected statement. */
export class RolledBack extends AsknownError {
  constructor(message: string, options?: ErrorOptions) {
    super('UNAVAILABLE', message, options)
  }
}
