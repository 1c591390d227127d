// What a snippet takes for granted, as globals. Its own declarations shadow them.
import * as asknown from 'asknown'

const { ASKNOWN_STORE: location, SNIPPET_GIVEN } = process.env
const store = await asknown.open({ location })
const scope = { user: 'alice' }
const memory = store.as({ actor: 'app', role: 'owner', scope })

Object.assign(globalThis, asknown, JSON.parse(SNIPPET_GIVEN), {
  location,
  store,
  scope,
  memory,
  owner: memory,
  admin: store.as({ actor: 'app', role: 'owner' }),
  agent: store.as({ actor: 'bot', role: 'agent', scope }),
  bundle: await memory.recall('deploy'),
  messages: [{ role: 'user', content: 'I moved to Lyon last week' }],
  apiKey: 'a-key',
  text: 'Booked an aisle seat to Oslo',
  thread: 'booking',
})
