import type { EventDetail, SideEffects } from '../../model/audit/event.ts'

interface EventRecord extends SideEffects {
  detail: EventDetail
}

/** The details of one call's audit events. Immutable, so that a retried commit can return to an earlier value. */
export class EventNotes {
  readonly records: readonly EventRecord[]

  constructor(records: readonly EventRecord[] = [{ detail: {} }]) {
    this.records = records
  }

  get details(): EventDetail[] {
    return this.records.map(({ detail }) => detail)
  }

  /** A copy with more details in the event at index `at`. Default: the last event. */
  with(detail: EventDetail, effects: SideEffects = {}, at = -1): EventNotes {
    const record = this.records.at(at)
    const fuller = { ...record, ...effects, detail: { ...record?.detail, ...detail } }
    return new EventNotes(this.records.with(at, fuller))
  }

  withAnother(detail: EventDetail): EventNotes {
    const earlier = this.records.filter((record) => Object.keys(record.detail).length > 0)
    return new EventNotes([...earlier, { detail }])
  }
}
