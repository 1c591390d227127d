import { context, propagation, trace } from '@opentelemetry/api'
import type { MiddlewareHandler } from 'hono'

/** Continues the trace from the request's headers, unless the application's own HTTP span has already done so. */
export const inCallersTrace: MiddlewareHandler = ({ req }, next) => {
  if (trace.getActiveSpan()) return next()
  const fields = propagation.fields().map((name) => [name, req.header(name)])
  return context.with(propagation.extract(context.active(), Object.fromEntries(fields)), next)
}
