import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node'
import { expect, it, onTestFinished } from 'vitest'
import { openServer } from '../support/server.ts'
import { failure } from '../support/store.ts'

/** Runs `work` in a span of the application's, and gives the spans that ended. */
async function spansOf(work) {
  const exporter = new InMemorySpanExporter()
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] })
  provider.register()
  onTestFinished(() => {
    for (const api of [trace, context, propagation]) api.disable()
  })
  await trace
    .getTracer('app')
    .startActiveSpan('request', (span) => work().finally(() => span.end()))
  await provider.forceFlush()
  return exporter.getFinishedSpans()
}

const idOf = (span) => span.spanContext().spanId

it("makes an operation a span under the caller's, across the client and the server", async () => {
  const memory = await (await openServer()).client()
  const [served, sent, request] = await spansOf(() => memory.recall('deploys'))
  expect([served, sent]).toMatchObject([
    { name: 'asknown.recall', parentSpanContext: { spanId: idOf(sent), isRemote: true } },
    { name: 'asknown.recall', parentSpanContext: { spanId: idOf(request) }, kind: SpanKind.CLIENT },
  ])
})

it('tells of a failure by its code, and of no text, query or name', async () => {
  const { owner } = await openServer()
  const memory = owner({ tenant: 'canary', user: 'canary' }, 'canary')
  const spans = await spansOf(async () => {
    await memory.remember('canary')
    await memory.recall('canary')
    expect(await failure(memory.remember({ text: 'x', canary: 1 }), 'INVALID_INPUT')).toContain(
      'canary',
    )
  })
  expect(spans.map(({ name }) => name)).toEqual([
    'asknown.remember',
    'asknown.recall',
    'asknown.remember',
    'request',
  ])
  expect(spans[2]).toMatchObject({
    status: { code: SpanStatusCode.ERROR },
    attributes: { 'error.type': 'INVALID_INPUT' },
  })
  expect(
    JSON.stringify(spans.map(({ attributes, events, status }) => [attributes, events, status])),
  ).not.toContain('canary')
})

it('sends no header when there is no SDK', async () => {
  const { client } = await openServer()
  const sent = []
  const fetching = (url, init) => sent.push(...Object.keys(init.headers)) && fetch(url, init)
  await (await client({}, { fetch: fetching })).recall('deploys')
  expect(sent).toContain('Authorization')
  expect(sent).not.toContain('traceparent')
})
