import type { Handle } from 'asknown'
import { X } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
  useId,
  useRef,
  useState,
} from 'react'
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
  /** What it submitted is on its way, and cannot be taken back. */
  isUnderWay?: boolean
  children: ReactNode
}

/** Closing it before it leaves the page gives the focus back to its opener. */
function showWhileMounted(dialog: HTMLDialogElement): () => void {
  dialog.showModal()
  dialog.querySelector<HTMLElement>('[data-first-focus]')?.focus()
  return () => dialog.close()
}

/** Escape is easily pressed by mistake. */
function keepDraft(event: SyntheticEvent<HTMLDialogElement>): void {
  const areas = [...event.currentTarget.querySelectorAll('textarea')]
  const hasDraft = areas.some(({ value, defaultValue }) => value !== defaultValue)
  if (hasDraft && !window.confirm('Discard what you have typed?')) event.preventDefault()
}

function keepEnterFromSubmitting(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault()
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, verb, close, onSubmit, isDangerous, isBlocked, isUnderWay, children } = props
  const heading = useId()
  return (
    <dialog
      ref={showWhileMounted}
      aria-labelledby={heading}
      onCancel={(event) => (isUnderWay ? event.preventDefault() : keepDraft(event))}
      // A browser lets a second Escape through.
      onClose={({ currentTarget }) =>
        isUnderWay && currentTarget.isConnected ? currentTarget.showModal() : close()
      }
      onKeyDown={isDangerous ? keepEnterFromSubmitting : undefined}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault()
          onSubmit(new Typed(event.currentTarget))
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
        {isUnderWay && <p role="status">This is under way, and it is too late to cancel.</p>}
        <footer className="row">
          <button
            type="button"
            onClick={close}
            disabled={isUnderWay}
            data-first-focus={isDangerous}
          >
            Cancel
          </button>
          <button
            type="submit"
            className={isDangerous ? 'danger' : 'primary'}
            disabled={isBlocked || isUnderWay}
          >
            {verb}
          </button>
        </footer>
        <button
          type="button"
          className="quiet close"
          aria-label="Close"
          onClick={close}
          disabled={isUnderWay}
        >
          <X />
        </button>
      </form>
    </dialog>
  )
}

interface ChangeDialogProps extends Omit<DialogProps, 'onSubmit' | 'isUnderWay'> {
  /** Makes the change, and says what it did. */
  change(memory: Handle, typed: Typed): Promise<string>
}

/** After a refusal it stays open, with the cause and with all that was typed. */
export function ChangeDialog({ change, children, ...props }: ChangeDialogProps): ReactNode {
  const announce = useAnnounce()
  const anchor = useRef<HTMLSpanElement>(null)
  const { start, error, isPending } = useChange(async (memory, typed: Typed) => {
    try {
      announce(await change(memory, typed))
      props.close()
    } catch (failure) {
      // The browser's Back can take the dialog away at any time.
      if (!anchor.current) announce(failure as Error)
      throw failure
    }
  })
  return (
    <Dialog {...props} isUnderWay={isPending} onSubmit={start}>
      {children}
      <Problem error={error} />
      <span ref={anchor} hidden />
    </Dialog>
  )
}
