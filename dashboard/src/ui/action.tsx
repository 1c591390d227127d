import type { Handle } from 'asknown'
import type { ReactNode } from 'react'
import { useChange } from '../api/calls.ts'
import { useAnnounce } from './announce.tsx'
import { ChangeDialog, Opener } from './dialog.tsx'

interface ActionProps {
  label: string
  /** Does it, and says what it did. */
  run(memory: Handle): Promise<string>
}

/** A button for what needs no second thought. */
export function Action({ label, run }: ActionProps): ReactNode {
  const announce = useAnnounce()
  const { start, isPending } = useChange((memory) => run(memory).then(announce, announce))
  return (
    <button type="button" disabled={isPending} onClick={() => start()}>
      {label}
    </button>
  )
}

/** A button that first asks, and says what will follow. */
export function AskedAction(
  props: ActionProps & { question: string; children: ReactNode },
): ReactNode {
  const { label, question, run, children } = props
  return (
    <Opener label={label}>
      {(close) => (
        <ChangeDialog title={question} verb={label} isDangerous close={close} change={run}>
          <p>{children}</p>
        </ChangeDialog>
      )}
    </Opener>
  )
}
