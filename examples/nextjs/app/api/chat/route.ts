import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { streamText, wrapLanguageModel } from 'ai'
import { memoryMiddleware } from 'asknown/ai-sdk'
import { after } from 'next/server'
import * as z from 'zod'
import { memoryOf, theStore } from '../../../lib/memory'
import { signedInUser } from '../../../lib/session'
import { setting } from '../../../lib/settings'

const middleware = memoryMiddleware<{ user: string }>(({ user }) => memoryOf(user))

const chat = z.object({
  thread: z.string().min(1).max(64),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() })).min(1),
})

export async function POST(request: Request): Promise<Response> {
  const user = await signedInUser()
  if (!user) return new Response('Sign in first.', { status: 401 })
  const { data, error } = chat.safeParse(await request.json().catch(() => undefined))
  if (error) return new Response(z.prettifyError(error), { status: 400 })

  // A serverless process may be frozen once it has answered, so facts are extracted here.
  after(async () => (await theStore()).work({ deadline: 5000 }))

  const provider = createOpenAICompatible({
    name: 'provider',
    baseURL: setting('MODEL_URL'),
    apiKey: process.env.MODEL_KEY,
  })
  return streamText({
    model: wrapLanguageModel({ model: provider(setting('MODEL')), middleware }),
    messages: data.messages,
    providerOptions: { asknown: { user, thread: data.thread } },
  }).toTextStreamResponse()
}

/** Erases all that is kept of the signed-in user, and answers with the receipt. */
export async function DELETE(): Promise<Response> {
  const user = await signedInUser()
  if (!user) return new Response('Sign in first.', { status: 401 })
  return Response.json(await (await memoryOf(user, 'owner')).forget({ scope: { user } }))
}
