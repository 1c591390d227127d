import { jwtVerify } from 'jose'
import { cookies } from 'next/headers'
import { setting } from './settings'

/** The subject of the signed cookie `session`. Put your own sign-in here. */
export async function signedInUser(): Promise<string | undefined> {
  const token = (await cookies()).get('session')?.value ?? ''
  const key = new TextEncoder().encode(setting('SESSION_SECRET'))
  const verified = await jwtVerify(token, key, { algorithms: ['HS256'] }).catch(() => undefined)
  return verified?.payload.sub
}
