import { selectAll } from 'css-select'
import type { AnyNode, Document, Element } from 'domhandler'
import { DomUtils } from 'htmlparser2'
import type { AtRule, Container, Declaration, Root, Rule } from 'postcss'
import parse from 'postcss-safe-parser'

/** Elements that are invisible, or are not part of the page's content. */
const UNSEEN = `title, script, style, template, noscript, svg, canvas, iframe, object, select, datalist,
  nav, [role=navigation], dialog:not([open]),
  .sr-only, .visually-hidden, .screen-reader-text`

const CLOSED = '[hidden], [aria-hidden=true]'

const OFF_SCREEN = /^-(?:\d{4}|999)/

/** For each property, the values that hide an element. */
const HIDING = new Map([
  ['display', /^none/i],
  ['visibility', /^(?:hidden|collapse)/i],
  ['opacity', /^0*\.?0+%?$/],
  ['font-size', /^(?:0*\.?0+[a-z%]*|1px)$/i],
  ['color', /^transparent/i],
  ['clip', /^rect\([01]/i],
  ['left', OFF_SCREEN],
  ['top', OFF_SCREEN],
  ['text-indent', OFF_SCREEN],
])

/** A page may hide all of itself until its script has run. */
const WHOLE = ['html', 'body']

/** The elements that a browser would not show, because of their tag, their inline style or a style sheet. */
export function hiddenIn(page: Document): Set<Element> {
  const styles = new Map<Element, Declaration[]>()
  const apply = (rule: Container, element: Element): unknown =>
    styles.set(element, [...(styles.get(element) ?? []), ...declarationsOf(rule)])
  for (const sheet of matching('style:not([media=print])', page))
    parse(DomUtils.textContent(sheet), { map: false }).walkRules((rule) => {
      // A page may have thousands of rules, so only match those that hide elements or show them on a wide screen.
      if (!holdsOnScreen(rule) || !(isResponsive(rule) || declarationsOf(rule).some(hides))) return
      for (const selector of rule.selectors)
        for (const element of matching(selector, page)) apply(rule, element)
    })
  for (const element of matching('[style]', page))
    apply(parse(element.attribs.style ?? '', { map: false }) as Root, element)

  const isHidden = (all: readonly Declaration[]): boolean =>
    [...new Map(all.map((one) => [one.prop.toLowerCase(), one])).values()].some(hides)
  const styled = [...styles].flatMap(([element, all]) =>
    isHidden(all) && !WHOLE.includes(element.name) ? element : [],
  )
  // Keep collapsed accordion panels and tabs, since a reader can open them.
  const panels = new Set(
    matching('[aria-controls]', page).map(({ attribs }) => attribs['aria-controls']),
  )
  const closed = [...matching(CLOSED, page), ...styled].filter(
    ({ attribs }) => !panels.has(attribs.id),
  )
  return new Set([...matching(UNSEEN, page), ...closed])
}

function declarationsOf({ nodes = [] }: Container): Declaration[] {
  return nodes.filter((node) => node.type === 'decl')
}

function hides({ prop, value }: Declaration): boolean {
  return HIDING.get(prop.toLowerCase())?.test(value) === true
}

function isResponsive(rule: Rule): boolean {
  return (
    rule.parent?.type === 'atrule' && declarationsOf(rule).some(({ prop }) => prop === 'display')
  )
}

/** Whether the rule applies on a wide screen. */
function holdsOnScreen({ parent }: Rule): boolean {
  if (parent?.type !== 'atrule') return true
  const { name, params } = parent as AtRule
  return name !== 'media' || /^(?:screen|all|(?:screen and )?\(min-width:[^)]*\))$/i.test(params)
}

/** A selector that the parser does not support, such as `::before`, matches nothing. */
function matching(selector: string, page: Document): Element[] {
  try {
    return selectAll<AnyNode, Element>(selector, page)
  } catch {
    return []
  }
}
