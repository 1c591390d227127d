import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { toolCallFor } from './steps.ts'

/** Each conversation has a network of its own, so the port is always free. */
const PORT = 18_080
export const MODEL_URL = `http://127.0.0.1:${PORT}`
export const MODEL_KEY = 'made-up-key'

const SIDE_ANSWER = 'Nothing to add.'

/** A model that answers the conversation's requests with one step each, and then with the answer. */
export async function startModelServer({ protocol, tools }, { repo, prompt, steps, answer }) {
  const requests = []
  const sideRequests = []

  function replyTo(body) {
    const id = `scripted_${process.pid}_${requests.length + sideRequests.length}`
    if (!continues(prompt, body)) {
      sideRequests.push(body)
      return { id, text: SIDE_ANSWER }
    }
    const step = steps[requests.length]
    requests.push(body)
    return step ? { id, call: toolCallFor(step, tools, repo) } : { id, text: answer }
  }

  const server = createServer(async (request, response) => {
    const body = await text(request)
    const { pathname } = new URL(request.url, MODEL_URL)
    if (request.method !== 'POST' || !pathname.endsWith(protocol.path)) {
      response.writeHead(404).end()
      return
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(protocol.events(replyTo(body)).map(serverSentEvent).join(''))
  })
  await once(server.listen(PORT, '127.0.0.1'), 'listening')
  return { requests, sideRequests, close: () => server.close().closeAllConnections() }
}

/** A request for a title offers no tools, and a subagent's request lacks the user's prompt. */
function continues(prompt, body) {
  const request = JSON.parse(body)
  return offersTools(request) && mentions(request, prompt)
}

/** For its newer models, Codex lists the tools in the input. */
function offersTools({ tools = [], input = [] }) {
  return tools.length > 0 || input.some(({ type }) => type === 'additional_tools')
}

function mentions(value, words) {
  if (typeof value === 'string') return value.includes(words)
  return Object.values(value ?? {}).some((part) => mentions(part, words))
}

function serverSentEvent(event) {
  if (typeof event === 'string') return `data: ${event}\n\n`
  const name = event.type ? `event: ${event.type}\n` : ''
  return `${name}data: ${JSON.stringify(event)}\n\n`
}
