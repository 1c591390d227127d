import { config } from 'zod'

// JIT-compiling a schema is not worth it for one use. Zod reads this setting when a schema is created, so import this first.
config({ jitless: true })
