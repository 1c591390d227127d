import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import { AsknownError } from './errors.ts'

/** Runs an operation in a span. Only the operation's name is passed, so no text, query or name can leak into a trace. */
export type Tracer = <T>(operation: string, work: () => Promise<T>) => Promise<T>

export const inSpan: Tracer = tracerOf(SpanKind.INTERNAL)
export const inClientSpan: Tracer = tracerOf(SpanKind.CLIENT)

/** The API does nothing until the application sets up an OpenTelemetry SDK. */
function tracerOf(kind: SpanKind): Tracer {
  return (operation, work) => {
    const options = { kind, attributes: { 'asknown.operation': operation } }
    return trace
      .getTracer('asknown')
      .startActiveSpan(`asknown.${operation}`, options, async (span) => {
        try {
          return await work()
        } catch (error) {
          // Only the code is recorded, since the message may quote the input.
          span.setAttribute('error.type', error instanceof AsknownError ? error.code : '_OTHER')
          span.setStatus({ code: SpanStatusCode.ERROR })
          throw error
        } finally {
          span.end()
        }
      })
  }
}
