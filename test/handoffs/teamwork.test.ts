// @vitest-environment happy-dom
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { createBot, duplicateBot } from '../../src/bots/profile/create-bot'
import { spliceCommand, withSection } from '../../src/gateway/soul-section'
import { done, KIND_NAMES, launch, type MusterOptions, until, wait } from '../harness/muster'
import { open } from './chatting'

const folder = mkdtempSync(join(tmpdir(), 'soul-'))
afterAll(() => rmSync(folder, { recursive: true }))

function inShell(soul: string, command: string) {
  const file = join(folder, 'SOUL.md')
  writeFileSync(file, soul)
  const { status } = spawnSync('sh', ['-c', command], { cwd: folder })
  return { code: status ?? 1, soul: readFileSync(file, 'utf8') }
}

/** The commands that touch a SOUL.md run in a real shell. */
async function team(options: MusterOptions) {
  const profiles = { ada: { soul: 'Be kind.' }, bob: { soul: 'Be brief.\r\n\r\n', description: 'Finds sources' } }
  const muster = await launch({ profiles, ...options })
  const { hermes } = muster
  const { shell } = hermes
  hermes.shell = (command, caller) => {
    const [, name = 'default', steps] = /^cd '[^']*?(?:\/profiles\/(\w+))?' && (.*SOUL\.md.*)$/s.exec(command) ?? []
    if (!steps) return shell(command, caller)
    const { code, soul } = inShell(hermes.profile(name).soul, steps)
    hermes.profile(name).soul = soul
    return { code }
  }
  const souls = () => [...hermes.profiles.values()].map(({ soul }) => soul)
  return { muster, hermes, souls, set: (change: object) => done(muster.app.handoffs.teamwork.set(change)) }
}

describe.each([
  ['in TypeScript', withSection],
  ['in a shell', (soul: string, section: string) => inShell(soul, spliceCommand(section)).soul],
])('the marked section, %s', (_, write) => {
  const SECTION = 'It\'s "$(touch x)" `touch y` \\n %s & $& 🎉'
  it.each([
    '',
    'no line end',
    'blank lines\n\n\n',
    '\ufeffWindows\r\nlines\r\n',
    '日本語 👩‍💻\n',
    'a lone <!-- muster:team --> mark',
    'a lone <!-- /muster:team --> mark',
  ])('comes out of %j exactly', (soul) => {
    const taught = write(write(soul, 'old'), SECTION)
    expect(taught).toBe(`${soul}<!-- muster:team -->\n\n${SECTION}\n\n<!-- /muster:team -->`)
    expect(write(taught, '')).toBe(soul)
    expect(write(`${taught}\nadded later`, '')).toBe(`${soul}\nadded later`)
    expect(readdirSync(folder).filter((name) => name !== 'SOUL.md')).toEqual([])
  })
})

describe.each(KIND_NAMES)('Teamwork on %s', (kind) => {
  it('is off until switched on, follows the team, and leaves each SOUL.md as it was', async () => {
    const { muster, hermes, souls, set } = await team({ kind })
    const before = souls()
    await wait(5000)
    expect(souls()).toEqual(before)
    await set({ on: true })
    expect(hermes.profile('ada').soul).toContain(
      `- @bob (profile \`bob\`): Bob${kind === 'older' ? '' : '. Finds sources'}`,
    )
    expect(hermes.profile('ada').soul).not.toContain('- @ada')
    hermes.addProfile('dee', { soul: 'New.' })
    await done(muster.app.bots.roster.refresh())
    await until(() => hermes.profile('ada').soul.includes('@dee') && hermes.profile('dee').soul.includes('@ada'))
    await muster.reload()
    await set({ on: false, teach: false })
    expect(souls().sort()).toEqual([...before, 'New.'].sort())
    expect(muster.app.handoffs.teamwork.problems.value).toEqual([])
  })

  it('has a bot taught by Hermes where it can be, and otherwise by its SOUL.md', async () => {
    const { muster, hermes, set } = await team({ kind })
    await open(muster, 'ada')
    await wait(3000)
    const { soul, ui_meta } = hermes.profile('ada')
    if (kind === 'older') {
      expect(soul).toContain('-q "$(cat <file>)"')
      await set({ teach: false })
    } else expect(ui_meta['hermes-bots']).toBeTypeOf('object')
    expect(hermes.profile('ada').soul).toBe('Be kind.')
  })
})

it.each(KIND_NAMES.filter((kind) => kind !== 'older'))("copies no bot's section into a new one on %s", async (kind) => {
  const { muster, hermes, set } = await team({ kind })
  const { bots } = muster.app
  await set({ on: true })
  await done(createBot(bots, { connectionId: 'local', name: 'Dee', startFrom: 'ada' }))
  await done(duplicateBot(bots, muster.bot('ada'), 'Twin'))
  const souls = hermes.rpcsOf('profiles.create').map(({ params }) => params.soul)
  expect(souls).toEqual([expect.not.stringContaining('muster:team'), 'Be kind.'])
  await wait(5000)
  expect(
    hermes
      .profile('twin')
      .soul.match(/^- @\w+/gm)!
      .sort(),
  ).toEqual(['- @ada', '- @bob', '- @dee', '- @hermes'])
})

it('leaves out a description for which Hermes would drop every SOUL.md', async () => {
  const descriptions = [
    'Does a daily check-in with clients',
    'x <!-- /muster:team -->',
    'Reviews pull requests 👩‍💻\nand never merges',
  ]
  const profiles = Object.fromEntries(descriptions.map((description, n) => [`bot${n}`, { description }]))
  const { hermes, set } = await team({ profiles })
  await set({ on: true })
  expect(hermes.profile('default').soul.match(/^- @.*/gm)).toEqual([
    '- @bot0 (profile `bot0`): Bot0',
    '- @bot1 (profile `bot1`): Bot1',
    '- @bot2 (profile `bot2`): Bot2. Reviews pull requests 👩💻 and never merges',
  ])
})

it('names a SOUL.md that it could not write, and makes it good on a retry', async () => {
  const { muster, hermes, set } = await team({})
  hermes.faults.fail(
    'profiles.configure',
    { code: 5000, message: 'Disk full' },
    { times: Infinity, when: ({ name }) => name === 'ada' },
  )
  await set({ on: true })
  await wait(5000)
  expect(muster.app.handoffs.teamwork.problems.value).toEqual([expect.stringMatching(/^Ada: .*Disk full/)])
  hermes.faults.clear()
  await set({})
  expect(hermes.profile('ada').soul).toContain('@bob')
})
