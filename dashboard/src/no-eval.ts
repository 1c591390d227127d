import * as z from 'zod'

// The model's first schema would otherwise try `eval`, which the content security policy reports.
z.config({ jitless: true })
