import type { NextConfig } from 'next'

// Asknown reads files of its own package, so it must not be bundled.
export default { serverExternalPackages: ['asknown'] } satisfies NextConfig
