import { readFileSync } from 'node:fs'
import { defineConfig } from 'vite'

/** Vite lists the licences of the code that it bundles, and not that of a font. */
const fontLicence = {
  name: 'font-licence',
  generateBundle() {
    const file = new URL('../node_modules/@fontsource-variable/inter/LICENSE', import.meta.url)
    this.emitFile({ type: 'asset', fileName: 'INTER-LICENSE.txt', source: readFileSync(file) })
  },
}

export default defineConfig({
  base: './',
  logLevel: 'error',
  plugins: [fontLicence],
  build: {
    outDir: '../dist/dashboard',
    emptyOutDir: true,
    // The content security policy lets no `data:` URL in.
    assetsInlineLimit: 0,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
  },
})
