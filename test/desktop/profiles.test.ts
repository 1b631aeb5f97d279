import { createServer } from 'node:http'
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest'
import { bundle } from '../../build.mjs'
import { gate } from '../harness/room'
import { listen } from '../live/loopback'
import { describeDesktop } from '../live/suite'
import type { Script } from '../script'
import { type Desktop, startDesktop } from './desktop'

const patiently = { timeout: 30_000 }
/** An APP1 segment that says "turn me a quarter clockwise", as a phone held upright writes. */
const EXIF_ROTATED = 'ffe100224578696600004d4d002a00000008000101120003000000010006000000000000'

describeDesktop('profiles in the real renderer', () => {
  let desktop: Desktop
  let portrait = ''
  const held = gate()
  const painter = createServer((_, response) => {
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ created: 1, data: [{ b64_json: portrait }] }))
  })

  const script: Script = ({ profile, prompt, tools, toolResults }) => {
    if (prompt.includes('slowly') && profile === 'ada') return { text: 'Thinking it over ', hold: held.opened }
    const [, file] = [...prompt.matchAll(/touch (\w+)/g)].at(-1) ?? []
    if (!file) return prompt.includes('hello') ? `${profile} says hello back` : '(pass)'
    if (toolResults.length) return `Tried ${file}.`
    const path = desktop.hermes.path(file)
    // Hermes takes a call of a missing `terminal` for `read_terminal`, which only a chat on screen answers quickly.
    return tools.includes('terminal') || file.startsWith('chat')
      ? { tool: { name: 'terminal', args: { command: `touch ${path}` } } }
      : { tool: { name: 'execute_code', args: { code: `open('${path}', 'w')` } } }
  }

  const row = (id: string) => desktop.page.locator(`[data-bot="${id.includes('/') ? id : `local/${id}`}"]`)
  const dialog = () => desktop.page.getByRole('dialog').last()
  const field = (label: string) => dialog().getByLabel(label, { exact: true })
  const press = (name: string) => dialog().getByRole('button', { name, exact: true }).click()
  const closed = () => desktop.page.locator('.mu-dialog').waitFor({ state: 'detached' })
  const shoot = (name: string) => desktop.screenshot(`.output/shots/profiles-${name}.png`)
  const fetches = () => desktop.traffic.rpc.filter(({ method }) => method === 'profiles.get_asset')
  async function choose(id: string, entry: string) {
    await row(id).click({ button: 'right' })
    await desktop.page.getByRole('menuitem', { name: entry }).click()
  }
  async function say(box: string, text: string, reply: string) {
    await desktop.page.getByRole('textbox', { name: box, exact: true }).fill(text)
    await desktop.page.keyboard.press('Enter')
    await desktop.page.getByText(reply).locator('visible=true').first().waitFor()
  }
  async function openChat(name: string) {
    await row(name).click()
    await row(name).locator('.codicon-loading').waitFor({ state: 'detached' })
  }
  const openRoom = () => desktop.page.getByRole('button', { name: /^Open chat/ }).click()
  /** Left half in one colour, right half in the other. */
  const paint = async (width: number, height: number, type: string, colors = ['red', 'blue']) => {
    const base64 = await desktop.page.evaluate(
      ({ width, height, type, colors }) => {
        const canvas = Object.assign(document.createElement('canvas'), { width, height })
        const context = canvas.getContext('2d')!
        for (const [half, color] of colors.entries()) {
          context.fillStyle = color
          context.fillRect((half * width) / 2, 0, width / 2, height)
        }
        return canvas.toDataURL(type).split(',')[1]!
      },
      { width, height, type, colors },
    )
    return Buffer.from(base64, 'base64')
  }
  /** The size of a row's picture, and the strongest channel at its top right and bottom left. */
  const pictureOf = (id: string) =>
    row(id)
      .locator('.mu-picture')
      .evaluate(async (image: HTMLImageElement) => {
        await image.decode()
        const context = new OffscreenCanvas(8, 8).getContext('2d')!
        context.drawImage(image, 0, 0, 8, 8)
        const at = (x: number, y: number) => {
          const rgb = [...context.getImageData(x, y, 1, 1).data].slice(0, 3)
          return ['red', 'green', 'blue'][rgb.indexOf(Math.max(...rgb))]
        }
        return [image.naturalWidth, image.naturalHeight, at(6, 1), at(1, 6)]
      })

  beforeAll(async () => {
    const env = { OPENAI_BASE_URL: `http://127.0.0.1:${await listen(painter)}/v1` }
    const inRoom = (look: object) => ({ 'hermes-bots': { group: 'Launch', custom: true, ...look } })
    desktop = await startDesktop({
      plugin: { text: (await bundle()).source },
      script,
      profiles: [
        {
          name: 'default',
          skills: true,
          soul: 'You are the ORIGINAL.',
          config: { agent: { system_prompt: 'ORIGINAL' } },
        },
        { name: 'ada', soul: 'You are Ada (@ada).', uiMeta: inRoom({ title: 'Ada', shape: 'blobatar::sun' }) },
        { name: 'bob', env: { OWN: '1' }, uiMeta: inRoom({ shape: 'blob', color: '#14b8a6' }) },
      ],
      remotes: [{ id: 'lab', label: 'Lab box', profiles: ['bob'], env, config: { image_gen: { provider: 'openai' } } }],
    })
    desktop.page.setDefaultTimeout(20_000)
    await desktop.page.getByRole('tab', { name: 'Bots' }).click()
  })
  afterEach(async ({ task }) => void (task.result?.state === 'fail' && (await shoot(`failed-${task.id}`))))
  afterAll(() => Promise.all([desktop?.close(), painter.close()]))

  it('creates a bot that answers at once and holds nothing private of the default one', async () => {
    const { hermes, page, model } = desktop
    const keys = hermes.read('.env')
    hermes.write('.env', `${keys}TELEGRAM_BOT_TOKEN=1:abc\n`)
    hermes.write('memories/MEMORY.md', 'The ORIGINAL remembers.')
    hermes.write('auth.json', '{"version":1,"providers":{}}')
    await page.getByRole('button', { name: 'New Agent' }).click()
    await page.keyboard.type('José Ñ')
    await field('Description').fill('Finds things out.')
    await shoot('new')
    await dialog().getByText('Advanced').click()
    await field('SOUL.md').fill('You are José.')
    await field('Provider').selectOption({ label: 'Custom endpoint' })
    await field('Skip the bundled skills').check()
    await shoot('new-advanced')
    await field('Name').press('Enter')
    await closed()
    hermes.write('.env', keys)
    await row('jose-n').locator('.codicon-loading').waitFor({ state: 'detached' })
    expect([...model.calls, ...model.sideCalls]).toEqual([])
    await say('Message', 'hello', 'jose-n says hello back')
    expect(model.calls[0]?.system).toContain('You are José.')
    expect(model.calls[0]?.system).not.toMatch(/ORIGINAL|arxiv/)
    expect(hermes.read('profiles/jose-n/profile.yaml')).toContain('Finds things out.')
    expect(hermes.read('profiles/jose-n/.env')).toBe(keys)
    const signIn = hermes.exists('profiles/jose-n/auth.json') && hermes.read('profiles/jose-n/auth.json')
    expect(signIn).not.toBe(hermes.read('auth.json'))
  })

  it('takes a toolset away from a chat that is open and from a room, on either backend', async () => {
    const { hermes, page, model } = desktop
    await openChat('ada')
    await say('Message', 'touch chat1', 'Tried chat1')
    await openRoom()
    await say('Message the room', '@ada touch ada1', 'Tried ada1')
    await say('Message the room', '@bob touch bob1', 'Tried bob1')
    await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'detached' })
    expect(['chat1', 'ada1', 'bob1'].map(hermes.exists)).toEqual([true, true, true])
    await openChat('ada')
    for (const name of ['ada', 'bob']) {
      await choose(name, 'Edit Profile')
      await dialog().getByText('Advanced').click()
      await dialog().getByText('Toolsets:').click()
      await field('Terminal & Processes').uncheck()
      await shoot('toolsets')
      await press('Save')
      await closed()
    }
    const before = model.calls.length
    await say('Message', 'touch chat2', 'Tried chat2')
    await openRoom()
    await say('Message the room', '@bob touch bob2', 'Tried bob2')
    await say('Message the room', '@ada touch ada2', 'Tried ada2')
    expect(['chat2', 'ada2', 'bob2'].map(hermes.exists)).toEqual([false, false, false])
    const offered = new Set(model.calls.slice(before).flatMap(({ tools }) => tools))
    expect(['terminal', 'execute_code', 'read_file'].map((tool) => offered.has(tool))).toEqual([false, false, true])
    expect(model.calls[before]?.messages.map(({ text }) => text)).toContain('touch chat1')
    await expect.poll(() => page.locator('.mu-face[data-working=true]').count(), patiently).toBe(0)
  })

  it('takes a phone photo and a pet, rewords the persona, and duplicates all of it', async () => {
    const { hermes } = desktop
    await desktop.setTheme('dark')
    hermes.write('pets/boba/pet.json', '{"displayName":"Boba","spritesheetPath":"spritesheet.png"}')
    hermes.write('pets/boba/spritesheet.png', await paint(192, 208, 'image/png', ['gold', 'orange']))
    hermes.write('profiles/ada/memories/MEMORY.md', 'Likes tea.')
    await hermes.cli('-p', 'ada', 'cron', 'create', 'every 1d', 'Report')
    await choose('ada', 'Edit Profile')
    await field('Name').fill('Grace')
    await press('Portrait…')
    await press('Generate')
    await dialog().getByText('No image generator is set up').waitFor()
    await shoot('edit-dark')
    const upload = (buffer: Buffer) =>
      dialog().locator('[type=file]').setInputFiles({ name: 'IMG_1.jpg', mimeType: 'image/jpeg', buffer })
    await upload(Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic'))
    await dialog().getByText('cannot read HEIC').waitFor()
    const photo = await paint(8064, 6048, 'image/jpeg')
    await upload(Buffer.concat([photo.subarray(0, 2), Buffer.from(EXIF_ROTATED, 'hex'), photo.subarray(2)]))
    await dialog().getByText('Remove picture').waitFor()
    await press('Pet…')
    await press('Boba')
    await dialog().locator('.mu-pet').waitFor()
    await shoot('pet-dark')
    await press('Save')
    await closed()
    await expect.poll(() => pictureOf('ada'), patiently).toEqual([256, 256, 'red', 'blue'])
    expect(hermes.read('profiles/ada/SOUL.md')).toBe('You are Grace (@ada).')

    await choose('ada', 'Duplicate')
    await press('Duplicate')
    await closed()
    await row('grace-2').locator('.mu-pet').waitFor()
    expect(await pictureOf('grace-2')).toEqual([256, 256, 'red', 'blue'])
    expect(hermes.read('profiles/grace-2/SOUL.md')).toBe('You are Grace 2 (@grace-2).')
    expect(hermes.read('profiles/grace-2/memories/MEMORY.md')).toBe('Likes tea.')
    expect(hermes.read('profiles/grace-2/profile.yaml')).not.toMatch(/group|chat|rooms/)
    expect(['ada', 'grace-2'].map((name) => hermes.exists(`profiles/${name}/cron/jobs.json`))).toEqual([true, false])
  })

  it('generates a portrait on a remote gateway', async () => {
    portrait = (await paint(1024, 1024, 'image/png', ['lime', 'lime'])).toString('base64')
    await choose('lab/bob', 'Edit Profile')
    await press('Portrait…')
    await press('Generate')
    await dialog().getByText('Remove picture').waitFor()
    await press('Save')
    await closed()
    await expect.poll(() => pictureOf('lab/bob'), patiently).toEqual([256, 256, 'green', 'green'])
  })

  it('keeps pictures across a reload, and follows one that changes on the server', async () => {
    desktop.traffic.reset()
    await desktop.reload()
    await desktop.page.getByRole('tab', { name: 'Bots' }).click()
    expect(await pictureOf('ada')).toEqual([256, 256, 'red', 'blue'])
    await shoot('roster')
    const data = (await paint(256, 256, 'image/png', ['blue', 'lime'])).toString('base64')
    await (await desktop.hermes.connect()).request('profiles.set_asset', { name: 'ada', data })
    await expect.poll(() => pictureOf('ada'), { timeout: 45_000 }).toEqual([256, 256, 'green', 'blue'])
    expect(fetches().filter(({ params }) => params.asset === 'avatar')).toMatchObject([{ params: { name: 'ada' } }])
  })

  it('deletes a bot for good, with its chat open and its turn running in a room', async () => {
    const { hermes, page, traffic } = desktop
    await choose('lab/bob', 'Delete Profile')
    await press('Delete')
    await closed()
    expect([desktop.remotes.lab?.hermes, hermes].map((home) => home?.exists('profiles/bob'))).toEqual([false, true])

    await openRoom()
    await say('Message the room', '@ada slowly', 'Thinking it over')
    await openChat('ada')
    await choose('ada', 'Delete Profile')
    await shoot('delete')
    await press('Delete')
    await closed()
    traffic.reset()
    held.open()
    await shoot('deleted')
    await openRoom()
    await say('Message the room', 'touch after', 'Tried after')
    // A backend closes a conversation 20 s after its socket has gone.
    await page.waitForTimeout(22_000)
    expect(traffic.rpc.filter(({ params }) => [params.name, params.profile].includes('ada'))).toEqual([])
    await desktop.reload()
    await page.getByRole('tab', { name: 'Bots' }).click()
    await row('bob').waitFor()
    expect([hermes.exists('profiles/ada'), await row('ada').count()]).toEqual([false, 0])
  })
})
