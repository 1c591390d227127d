import type { ReactNode } from 'react'
import logo from '../logo.svg'
import { Choice, Field, Typed } from '../ui/fields.tsx'
import { Problem } from '../ui/states.tsx'

interface SignInProps {
  error: Error | null
  signIn(token: string, lasts: boolean): unknown
}

export function SignIn({ error, signIn }: SignInProps): ReactNode {
  return (
    <main className="sign-in">
      <title>Sign in · Asknown</title>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault()
          const typed = new Typed(event.currentTarget)
          signIn(typed.text('token') ?? '', typed.has('lasts'))
        }}
      >
        <img src={logo} alt="" width={36} height={36} />
        <h1>Sign in to Asknown</h1>
        <Problem error={error} />
        <Field label="Token or JWT" name="token" type="password" required />
        <Choice label="Stay signed in on this browser" name="lasts" />
        <button type="submit" className="primary">
          Sign in
        </button>
        <p className="muted">
          On a team server, an owner makes you a token with <code>asknown tokens create</code>. For
          your own store, follow the link that <code>asknown ui</code> prints.
        </p>
      </form>
    </main>
  )
}
