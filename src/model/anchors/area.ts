import picomatch from 'picomatch'

export function isGlob(name: string): boolean {
  return /[*?]|\{.*,.*\}/.test(name)
}

/** An area is a glob, or a folder with a slash at its end. */
export function isArea(name: string): boolean {
  return name.endsWith('/') || isGlob(name)
}

/** Tells whether a file is in an area. As in `.gitignore`, a glob with no slash applies at any depth. */
export function matcherOf(area: string): (path: string) => boolean {
  if (area.endsWith('/')) return (path) => area === './' || path.startsWith(area)
  const matches = picomatch(area, { dot: true, nonegate: true, basename: !area.includes('/') })
  return (path) => matches(path)
}
