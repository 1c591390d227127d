// Makes the heavy call that its parent names, and answers when that is done. It is a process of its own,
// since encoding a batch would hold up the calls that are being timed.
import { connect } from 'asknown/client'
import { HEAVY_CALLS } from './heavy-calls.ts'

const [url = '', token = ''] = process.argv.slice(2)
const owner = connect({ url, token })
process.on('message', (name: string) =>
  HEAVY_CALLS[name]?.(owner).then(() => process.send?.('done')),
)
