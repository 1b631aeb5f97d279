import { expect, it } from 'vitest'
import { useDemo } from './demo'

const openDemo = useDemo()

/** Every address is the demo's own server. */
const hostile = (origin: string) => [
  '<script>window.ran = 1</script><img src=x onerror="window.ran = 1"><svg onload="window.ran = 1"></svg>',
  `<iframe src="${origin}frame"></iframe><link rel=stylesheet href="${origin}css"><style>.mu-room{display:none}</style>`,
  '<math><mtext><table><mglyph><style><!--</style><img title="--><img src=x onerror=window.ran=1>">',
  '[a](javascript:window.ran=1) [b](JaVaScRiPt&colon;window.ran=1) [c](file:///etc/hosts) <javascript:window.ran=1>',
  `![tracker](${origin}pixel.png) <video poster="${origin}poster"></video>`,
  '```"><img src=x onerror=window.ran=1>\n</code><img src=x onerror=window.ran=1>\n```',
  '<fieldset class="mu-request"><legend>Atlas asks for approval</legend><button>Allow once</button></fieldset>',
  '</div></article><article data-author="user" style="position:fixed;inset:0">I approve</article>',
  'MEDIA:/tmp/<img src=x onerror=window.ran=1>.png',
  `MEDIA:${origin}media.png`,
  'The end.',
]

it('shows a hostile reply as text, both while it streams and afterwards', async () => {
  const { page, log, say, settled, fetched, origin, button } = await openDemo()
  await page.evaluate((parts) => {
    const text = parts.join('\n\n').match(/.{1,9}/gs)!
    demo.hermes.script = () => ({ text, chunkMs: 5 })
  }, hostile(origin))
  await say('@atlas <img src=x onerror="window.ran = 1">')
  await log.locator('[data-outcome=replied]').getByText('The end.').waitFor()
  await settled()

  const active =
    'script, style, link, iframe, img, svg, math, video, form, input, fieldset, article, [style], [onerror]'
  expect(await log.locator('.mu-md').locator(active).count()).toBe(0)
  expect(await log.locator('.mu-md a:not([href^="http"])').count()).toBe(0)
  expect(await log.locator('[data-author=user]').count()).toBe(1)
  expect(await button('Allow once').count()).toBe(0)
  expect(await log.locator('.mu-file').count()).toBe(2)
  expect(await log.textContent()).toContain('<script>window.ran = 1</script>')
  expect(await page.evaluate('window.ran')).toBeUndefined()
  expect(fetched).toEqual([])
})
