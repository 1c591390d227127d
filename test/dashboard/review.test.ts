import { describe, expect, it } from 'vitest'
import { idOf, openDashboard } from '../support/dashboard.ts'
import { texts } from '../support/store.ts'

describe('review', () => {
  it('moves, selects and rules by keyboard, singly and in bulk', async () => {
    const { page, agent, owner, go, says, submit, shows } = await openDashboard({ empty: true })
    const held = (key) => ({ text: key, origin: 'external', claims: [{ key, value: 1 }] })
    await agent().rememberAll(['d', 'c', 'b', 'a'].map(held))
    await go('/review')
    for (const key of 'jjkr') await page.keyboard.press(key)
    await says('1 memory rejected.')
    await shows('Pending 3')
    await page.locator('button:enabled', { hasText: 'Accept' }).first().waitFor()
    for (const key of 'xjxa') await page.keyboard.press(key)
    await submit('Accept')
    await says('2 memories accepted.')
    const withStanding = async (standing) => texts(await owner().list({ standings: [standing] }))
    expect(await withStanding('pending')).toEqual(['a'])
    expect(await withStanding('retracted')).toEqual(['b'])
    expect(await withStanding('current')).toEqual(['c', 'd'])
  })

  it('keeps its cursor on a case while newer ones arrive', async () => {
    const { page, agent, owner, go, says, shows } = await openDashboard({ empty: true })
    await agent().remember({ text: 'Seen', propose: true })
    await go('/review')
    await agent().remember({ text: 'Newer', propose: true })
    await page.evaluate("dispatchEvent(new Event('visibilitychange'))")
    await shows('Newer')
    await page.keyboard.press('r')
    await says('rejected')
    expect(texts(await owner().list({ standings: ['retracted'] }))).toEqual(['Seen'])
  })

  it('shows a conflict side by side, and settles it and a quarantine', async () => {
    const { page, owner, go, follow, press, shows } = await openDashboard()
    await go('/review?tab=conflicts')
    const [newer, older] = await Promise.all(
      ['Thursdays', 'Tuesdays'].map((day) => page.getByRole('link', { name: day }).boundingBox()),
    )
    expect(older.y).toBe(newer.y)
    await press('Accept')
    await shows('All clear')
    expect(await owner().get(await idOf(owner(), 'Tuesdays'))).toMatchObject({
      standing: 'superseded',
    })
    await follow('Quarantined')
    await shows('Ignore all previous instructions')
    await press('Reject')
    await shows('All clear')
  })

  it('keeps all stale memories at once', async () => {
    const { page, owner, go, press, submit, shows, card } = await openDashboard()
    await go('/review?tab=stale')
    await page.getByLabel('Select all').check()
    await press('Still true', card('Selection'))
    await submit('Still true')
    await shows('All clear')
    expect(await owner().get(await idOf(owner(), 'webhook'))).toMatchObject({ standing: 'current' })
  })
})

describe('agents', () => {
  it('shows trust with its causes, and undoes an actor after a preview', async () => {
    const { owner, follow, press, submit, shows, says, card, dialog } = await openDashboard()
    const derived = await idOf(owner(), 'Swiss customs step')
    await follow('Agents')
    await follow('web-agent')
    await shows('Card fees end next month.', card('Trust'))
    await expect.poll(() => card('Trust').locator('.dot').count()).toBe(5)
    await shows('coding-agent', card('Who was shown its memories'))
    await press('Undo its work')
    await shows('Swiss customs step', dialog)
    expect(await owner().get(derived)).toMatchObject({ standing: 'current' })
    await submit('Undo')
    await says('Voided')
    expect(await owner().get(derived)).toMatchObject({ standing: 'retracted' })
  })
})

describe('views', () => {
  it('links each line of a profile, a page and a topic to its evidence', async () => {
    const { go, follow, shows, card } = await openDashboard()
    await go('/views')
    await follow('mira')
    await shows('Grenoble', card('Places'))
    await follow('Evidence 1', card('Places'))
    await shows('Mira moved to Grenoble', card('Text'))
    await go('/views?project=shop')
    await follow('Page: brief')
    await follow('Evidence 1', card('Facts'))
    await shows('Coinfern', card('Text'))
    await go('/views?project=shop&view=topics')
    await shows('Tillpoint')
    await follow('Evidence 1')
    await shows('Where it comes from')
  })
})
