import type { Handle } from 'asknown'
import { X } from 'lucide-react'
import { type ReactNode, type SyntheticEvent, useId, useState } from 'react'
import { useChange } from '../api/calls.ts'
import { useAnnounce } from './announce.tsx'
import { Typed } from './fields.tsx'
import { Problem } from './states.tsx'

export interface Closable {
  close(): void
}

interface OpenerProps {
  label: ReactNode
  className?: string
  children(close: () => void): ReactNode
}

/** A button, and the dialog that it opens. */
export function Opener({ label, className, children }: OpenerProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <button type="button" className={className} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  )
}

interface DialogProps extends Closable {
  title: string
  /** The label of the button that submits it. */
  verb: string
  onSubmit(typed: Typed): void
  isDangerous?: boolean
  isBlocked?: boolean
  children: ReactNode
}

/** Closing it before it leaves the page gives the focus back to its opener. */
function showWhileMounted(dialog: HTMLDialogElement): () => void {
  dialog.showModal()
  return () => dialog.close()
}

/** Escape is easily pressed by mistake. */
function keepDraft(event: SyntheticEvent<HTMLDialogElement>): void {
  const areas = [...event.currentTarget.querySelectorAll('textarea')]
  const hasDraft = areas.some(({ value, defaultValue }) => value !== defaultValue)
  if (hasDraft && !window.confirm('Discard what you have typed?')) event.preventDefault()
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, verb, close, onSubmit, isDangerous, isBlocked, children } = props
  const heading = useId()
  return (
    <dialog ref={showWhileMounted} aria-labelledby={heading} onCancel={keepDraft} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          onSubmit(new Typed(event.currentTarget))
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
        <footer className="row">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" className={isDangerous ? 'danger' : 'primary'} disabled={isBlocked}>
            {verb}
          </button>
        </footer>
        <button type="button" className="quiet close" aria-label="Close" onClick={close}>
          <X />
        </button>
      </form>
    </dialog>
  )
}

interface ChangeDialogProps extends Omit<DialogProps, 'onSubmit'> {
  /** Makes the change, and says what it did. */
  change(memory: Handle, typed: Typed): Promise<string>
}

/** After a refusal it stays open, with the cause and with all that was typed. */
export function ChangeDialog({
  change,
  children,
  isBlocked,
  ...props
}: ChangeDialogProps): ReactNode {
  const announce = useAnnounce()
  const { mutate, error, isPending } = useChange(async (memory, typed: Typed) => {
    announce(await change(memory, typed))
    props.close()
  })
  return (
    <Dialog {...props} isBlocked={isBlocked || isPending} onSubmit={mutate}>
      {children}
      <Problem error={error} />
    </Dialog>
  )
}
