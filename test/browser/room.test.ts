import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()

it.each(['light', 'dark'])('shows a working room that passes axe, in %s', async (mode) => {
  const { page, log, box, button, say, settled, violations } = await openDemo({ mode })
  await say('How should we launch?')
  await log.locator('[data-author=atlas][data-outcome=working]').getByText('using web_search').waitFor()
  await log.getByText('shall we launch').waitFor()
  await settled()
  const authors = await log.locator('[data-outcome=replied]').evaluateAll((all) => all.map((one) => one.dataset.author))
  expect(authors).toEqual(['atlas', 'quill', 'vera'])
  await page.getByText('needs you').first().waitFor()
  await page.screenshot({ path: `.output/shots/demo-${mode}.png` })

  await button('Find').click()
  await page.keyboard.type('draft')
  await log.locator('[aria-current]').waitFor()
  await box.pressSequentially('@')
  expect(await violations()).toEqual([])
  for (const opener of ['Room settings', 'New room']) {
    await button(opener).click()
    expect(await violations()).toEqual([])
    await page.screenshot({ path: `.output/shots/demo-${mode}-${opener.replace(' ', '-')}.png` })
    await page.keyboard.press('Escape')
  }

  await page.reload()
  await log.getByText('shall we launch').waitFor()
})

it('takes a dropped file, and fits a narrow window', async () => {
  const { page, log, button, say } = await openDemo({ viewport: { width: 620, height: 420 } })
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File(['a,b'], `${'long name '.repeat(12)}.csv`, { type: 'text/csv' }))
    return transfer
  })
  await log.dispatchEvent('drop', { dataTransfer })
  await page.getByRole('button', { name: /^Remove long name/ }).waitFor()
  await say(`@vera ${'x'.repeat(300)}`)
  await log.getByText('It holds up').waitFor()
  await page.screenshot({ path: '.output/shots/demo-narrow.png' })
  for (const part of [page.locator('.mu-room'), log]) {
    expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
  }
  const send = (await button('Send').boundingBox())!
  expect(send.y + send.height).toBeLessThan(420)
})
