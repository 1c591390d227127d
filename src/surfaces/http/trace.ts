import { context, propagation, trace } from '@opentelemetry/api'
import type { MiddlewareHandler } from 'hono'

/** Goes on with the trace that a request's headers name, unless the application's own HTTP span has done so. */
export const inCallersTrace: MiddlewareHandler = ({ req }, next) => {
  if (trace.getActiveSpan()) return next()
  const fields = propagation.fields().map((name) => [name, req.header(name)])
  return context.with(propagation.extract(context.active(), Object.fromEntries(fields)), next)
}
