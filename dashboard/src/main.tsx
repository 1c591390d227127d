import './no-eval.ts'
import './styles/index.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { HashRouter } from 'react-router'
import { Entrance } from './shell/entrance.tsx'
import { Shell } from './shell/shell.tsx'
import { applyTheme, storedTheme } from './shell/theme.tsx'

applyTheme(storedTheme())

// A view's address is all in the fragment, so that no query or name reaches a proxy's log.
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <HashRouter useTransitions={false}>
      <Entrance>
        <Shell />
      </Entrance>
    </HashRouter>
  </StrictMode>,
)
