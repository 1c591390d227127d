import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import type { Rejection } from '../../model/credential.ts'
import { codeOf } from '../../model/errors.ts'
import { type Log, traceOf } from './log.ts'
import { LogThrottle } from './log-throttle.ts'
import { CredentialRefusal, statusOf } from './problem.ts'

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60]

export interface Exchange {
  /** A known route or `other`. Never the requested path, which could contain any text. */
  route: string
  status: number
  seconds: number
  error: unknown
  /** Whether the request had a valid credential and was within its rate limit. */
  isAdmitted: boolean
  token: string | undefined
}

/** The server's metrics and its log. */
export class Monitor {
  readonly log: Log
  readonly registry = new Registry()
  readonly #throttle = new LogThrottle()

  readonly #requests = new Counter({
    name: 'asknown_requests_total',
    help: 'Requests that were answered.',
    labelNames: ['route', 'status'],
    registers: [this.registry],
  })

  readonly #durations = new Histogram({
    name: 'asknown_request_duration_seconds',
    help: 'The time until an answer began.',
    labelNames: ['route'],
    buckets: SECONDS,
    registers: [this.registry],
  })

  readonly #rejections = new Counter({
    name: 'asknown_rejected_credentials_total',
    help: 'Requests whose credential was missing or not taken.',
    labelNames: ['reason'],
    registers: [this.registry],
  })

  readonly failedUpkeeps = new Counter({
    name: 'asknown_upkeep_failures_total',
    help: "Scheduled upkeeps that failed, or found that a tenant's audit log does not verify.",
    registers: [this.registry],
  })

  readonly underWay = new Gauge({
    name: 'asknown_requests_in_flight',
    help: 'Requests that are being answered.',
    registers: [this.registry],
  })

  constructor(log: Log) {
    this.log = log
  }

  async answered({ route, status, seconds, error, isAdmitted, token }: Exchange): Promise<void> {
    this.#requests.inc({ route, status })
    this.#durations.observe({ route }, seconds)
    const outcome = {
      level: status >= 500 ? 'error' : status >= 400 ? 'warn' : 'info',
      event: 'request',
      route,
      status,
      // A refusal's message is not logged, since it may contain a rule name or field name that the caller chose.
      ...(status >= 500 ? traceOf(error) : { code: codeOf(error) || undefined }),
    } as const
    if (isAdmitted) this.log({ ...outcome, token, ms: Math.round(seconds * 1000) })
    else if (status >= 400 && !(error instanceof CredentialRefusal))
      await this.#throttle.note(String(status), async (count) => this.log({ ...outcome, count }))
  }

  /** `record` writes the rejection to the audit log, throttled together with the server's log. */
  rejected(
    { reason, token }: { reason: Rejection; token: string | undefined },
    record: (count: number) => Promise<void>,
  ): Promise<void> {
    this.#rejections.inc({ reason })
    return this.#throttle.note(`${reason} ${token}`, (count) => {
      this.log({ level: 'warn', event: 'rejected', status: statusOf(reason), reason, token, count })
      return record(count)
    })
  }

  close(): Promise<void> {
    return this.#throttle.close()
  }
}
