import { Monitor, Moon, Sun } from 'lucide-react'
import { type ReactNode, useState } from 'react'

const THEMES = {
  system: { Icon: Monitor, next: 'light' },
  light: { Icon: Sun, next: 'dark' },
  dark: { Icon: Moon, next: 'system' },
} as const
type Theme = keyof typeof THEMES

const KEY = 'asknown theme'

export function storedTheme(): Theme {
  const stored = localStorage.getItem(KEY)
  return stored === 'light' || stored === 'dark' ? stored : 'system'
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme
}

export function ThemeSwitch(): ReactNode {
  const [theme, setTheme] = useState(storedTheme)
  const { Icon, next } = THEMES[theme]
  const label = `Theme: ${theme}. Switch to ${next}`
  const change = (): void => {
    localStorage.setItem(KEY, next)
    applyTheme(next)
    setTheme(next)
  }
  return (
    <button type="button" className="quiet" aria-label={label} title={label} onClick={change}>
      <Icon />
    </button>
  )
}
