import { type Context, Hono, type MiddlewareHandler } from 'hono'
import * as z from 'zod'
import type { Delivery } from '../../core/gate/delivery.ts'
import { DECLARED } from '../../core/handle/handle.ts'
import type { Started } from '../../core/start.ts'
import { type Credential, openFieldsOf } from '../../model/credential.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import { RoleRefusal } from '../../model/identity.ts'
import { validate } from '../../model/validation.ts'
import { Authenticator } from './authenticator.ts'
import { jsonOf } from './body.ts'
import { dashboardAsset, dashboardPage } from './dashboard.ts'
import { readHeaders } from './headers.ts'
import { HeapBudget } from './heap-budget.ts'
import { answerMcp } from './mcp.ts'
import type { Monitor } from './monitor.ts'
import { challenge, hasScopedRoles, METADATA_PATH, resourceMetadata } from './oauth.ts'
import { describeApi } from './openapi.ts'
import type { ServerSettings } from './options.ts'
import { HttpError, toProblem, wrongMethod } from './problem.ts'
import { IDENTITY_PATH, pathOf, SIGN_IN_PATH } from './protocol.ts'
import { readiness } from './readiness.ts'
import { checkSite } from './sites.ts'
import { inCallersTrace } from './trace.ts'

interface Env {
  Variables: { credential: Credential; caller: Caller; delivery: Delivery }
}

type Answer = (context: Context<Env>) => Response | Promise<Response>
type Routes = Record<string, { method: 'GET' | 'POST'; answer: Answer }>

const get = (answer: Answer): Routes[string] => ({ method: 'GET', answer })
const post = (answer: Answer): Routes[string] => ({ method: 'POST', answer })

const signIn = z.strictObject({ code: z.string() })
const SIGN_IN_BYTES = 1024

/** Every route except the `open` ones needs a credential, including unknown routes. */
export function createApp(store: Started, settings: ServerSettings, monitor: Monitor): Hono<Env> {
  const base = settings.url?.pathname.replace(/\/+$/, '') ?? ''
  const originOf = (context: Context): string => (settings.url ?? new URL(context.req.url)).origin
  const metadataPath = `${METADATA_PATH}${base}/mcp`
  const metadata = get((context) =>
    context.json(resourceMetadata(`${originOf(context)}${base}/mcp`, settings.jwt)),
  )
  const open = {
    ...under(base, { ...openRoutes(store, base), ...dashboardRoutes(settings, base) }),
    ...(base && { [base]: get(() => dashboardPage(base)) }),
    [METADATA_PATH]: metadata,
    [metadataPath]: metadata,
  }
  const guarded = under(base, guardedRoutes(store, settings, monitor))

  const authenticator = new Authenticator(store, settings, monitor)
  const admit: MiddlewareHandler<Env> = async (context, next) => {
    const { req } = context
    const credential = await authenticator.identify(
      req.header('Authorization'),
      originOf(context) + metadataPath,
    )
    context.set('credential', credential)
    const { asked, delivery } = readHeaders(req)
    context.set('caller', await authenticator.callerFor(credential, asked))
    context.set('delivery', delivery)
    await next()
  }

  const app = new Hono<Env>()
  app.use(observe(monitor, { ...open, ...guarded }), checkSite(settings))
  mount(app, open)
  app.use(inCallersTrace, admit)
  mount(app, guarded)
  app.notFound(() => {
    const remedy = `See ${base}/openapi.json. A client takes the server's URL without /v1 or /mcp.`
    throw new AsknownError('NOT_FOUND', `There is no such route. ${remedy}`)
  })
  return app.onError((error, context) => {
    if (!(error instanceof RoleRefusal)) return toProblem(error)
    const headers = challenge(
      settings.jwt,
      originOf(context) + metadataPath,
      'insufficient_scope',
      error.roles,
    )
    return toProblem(new HttpError(403, error.code, error.message, headers))
  })
}

function openRoutes(store: Started, base: string): Routes {
  const isReady = readiness(store)
  let description: string | undefined
  return {
    '/healthz': get((context) => context.json({ ok: true })),
    '/readyz': get(async (context) => {
      if (await isReady()) return context.json({ ok: true })
      throw new AsknownError('UNAVAILABLE', 'The store or its audit log does not answer.')
    }),
    '/openapi.json': get((context) => {
      description ??= JSON.stringify(describeApi(base || '/'))
      return context.body(description, 200, { 'Content-Type': 'application/json' })
    }),
  }
}

/** These routes need no credential: the page contains no data, and fetches it through the API like any client. */
function dashboardRoutes({ links }: ServerSettings, base: string): Routes {
  return {
    '/': get(() => dashboardPage(base)),
    '/assets/:name': get(({ req }) => dashboardAsset(req.param('name') ?? '')),
    ...(links && {
      [SIGN_IN_PATH]: post(async ({ req }) => {
        const { code } = validate(signIn, await jsonOf(req.raw, SIGN_IN_BYTES))
        return Response.json({ token: links.redeem(code) })
      }),
    }),
  }
}

function guardedRoutes(
  store: Started,
  { bodyBytes, jwt }: ServerSettings,
  { registry }: Monitor,
): Routes {
  const heap = new HeapBudget()
  const withBody = (answer: (body: unknown, context: Context<Env>) => Promise<Response>) =>
    post(async (context) => {
      const taken = heap.takenBy(context.var.caller.tenant)
      try {
        return await answer(await jsonOf(context.req.raw, bodyBytes, taken), context)
      } finally {
        taken.release()
      }
    })
  const operations = DECLARED.map((operation) => [
    pathOf(operation.name),
    withBody(async (body, { var: { caller, delivery } }) =>
      Response.json(await store.gate.pass(operation, caller, body, delivery)),
    ),
  ])
  return {
    ...Object.fromEntries(operations),
    [IDENTITY_PATH]: get(({ var: { credential } }) =>
      Response.json({ ...credential.bearer, narrow: openFieldsOf(credential.bearer) }),
    ),
    '/mcp': withBody((body, { req, var: admitted }) =>
      answerMcp(store, admitted, {
        request: req.raw,
        body,
        canStepUp: !admitted.credential.token && hasScopedRoles(jwt),
      }),
    ),
    '/metrics': get(async (context) => {
      if (!context.var.caller.permissions.includes('audit'))
        throw new AsknownError('FORBIDDEN', 'The metrics take the role owner or auditor.')
      return context.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType })
    }),
  }
}

function under(base: string, routes: Routes): Routes {
  return Object.fromEntries(Object.entries(routes).map(([path, route]) => [base + path, route]))
}

function mount(app: Hono<Env>, routes: Routes): void {
  for (const [path, { method, answer }] of Object.entries(routes)) {
    app.on(method, path, answer).all(path, () => {
      throw wrongMethod(method)
    })
  }
}

function observe(monitor: Monitor, routes: Routes): MiddlewareHandler<Env> {
  return async (context, next) => {
    const began = performance.now()
    monitor.underWay.inc()
    await next().finally(() => monitor.underWay.dec())
    const { headers } = context.res
    if (!headers.get('Cache-Control')?.includes('immutable'))
      headers.set('Cache-Control', 'no-store')
    headers.set('X-Content-Type-Options', 'nosniff')
    const credential: Credential | undefined = context.var.credential
    await monitor.answered({
      route: Object.hasOwn(routes, context.req.path) ? context.req.path : 'other',
      status: context.res.status,
      seconds: (performance.now() - began) / 1000,
      error: context.error,
      isAdmitted: credential !== undefined,
      token: credential?.token,
    })
  }
}
