// @vitest-environment happy-dom
import { describe, expect, it, vi } from 'vitest'
import { inOrder } from '../../../src/bots/order'
import { changeBot } from '../../../src/bots/profile/change-bot'
import { createBot, duplicateBot } from '../../../src/bots/profile/create-bot'
import { deleteBot } from '../../../src/bots/profile/delete-bot'
import { readSetup } from '../../../src/gateway/setup'
import { withSection } from '../../../src/gateway/soul-section'
import { done, KIND_NAMES, launch, type Muster, machine, until, wait } from '../../harness/muster'
import { ask, gate, settled } from '../../harness/room'

const PHOTO = `data:image/png;base64,${btoa('\x89PNG photo')}`
const create = (muster: Muster, draft: object) =>
  done(createBot(muster.app.bots, { connectionId: 'local', name: 'Dee', ...draft }))
const change = (muster: Muster, name: string, parts: object) =>
  done(changeBot(muster.app.bots, muster.bot(name), parts))
const setupOf = (muster: Muster, name: string) =>
  done(readSetup(muster.app.bots.roster.connectionOf(muster.bot(name)), name))
const off = (switches: { name: string; enabled: boolean }[]) =>
  switches.filter((it) => !it.enabled).map((it) => it.name)

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('profiles on %s', (kind) => {
  it('creates a clone with none of the original’s memory, persona or messaging tokens', async () => {
    const muster = await launch({ kind })
    const original = muster.hermes.profile('default')
    // A shared gateway leaves the tokens out itself, which the simulation does not.
    const env = { KEY: 'k', ...(kind !== 'shared' && { TELEGRAM_BOT_TOKEN: 't' }) }
    Object.assign(original, { memory: 'private', env: { ...env } })
    Object.assign(original.config, { agent: { system_prompt: 'Pirate' }, terminal: { backend: 'docker' } })
    const { bot, problems } = await create(muster, { name: '👩‍💻 小助手', title: 'Coder', description: 'Codes.' })
    const made = muster.hermes.profile(bot.profile)
    expect(problems).toEqual([])
    expect(bot).toMatchObject({ name: '👩‍💻 小助手', title: 'Coder' })
    expect(made).toMatchObject({ memory: '', description: 'Codes.', config: { terminal: { backend: 'docker' } } })
    expect([made.env, made.config.agent.system_prompt]).toEqual([{ KEY: 'k' }, undefined])
    expect(made.soul).toContain("You are 👩💻 小助手, the team's Coder.")
    expect([original.memory, original.env]).toEqual(['private', env])
    expect([muster.hermes.calls, muster.hermes.started]).toEqual([[], ['default']])
    const resets = muster.hermes.rpcsOf('cli.exec').filter(({ params }) => params.argv.includes('reset'))
    expect(resets).toHaveLength(kind === 'shared' ? 1 : 0)
  })

  it('creates from a full draft, and keeps the description beside a given SOUL.md', async () => {
    const muster = await launch({ kind })
    const model = { provider: 'acme', model: 'acme-small' }
    const draft = { soul: 'Be brief.', description: 'Edits.', model, toolsets: { web: false }, skills: { plan: false } }
    expect((await create(muster, draft)).problems).toEqual([])
    const setup = await setupOf(muster, 'dee')
    expect(setup).toMatchObject({ soul: 'Be brief.', description: 'Edits.', model })
    expect([off(setup.toolsets), off(setup.skills)]).toEqual([['web'], ['plan']])
    await create(muster, { withoutBundledSkills: true })
    expect(muster.hermes.profile('dee-2').skills).toEqual([])
  })

  it('lists a new bot above those that wrote earlier', async () => {
    const muster = await launch({ kind })
    muster.hermes.addSession('bob', { title: 'Bot Chat', messages: ['q', 'a'] })
    await wait(1000)
    await done(muster.app.bots.roster.refresh())
    await create(muster, {})
    const listed = inOrder(muster.app.bots.roster.bots.value, false).map(({ profile }) => profile)
    expect(listed.slice(0, 2)).toEqual(['dee', 'bob'])
  })

  it('creates several in quick succession, each with its own name', async () => {
    const muster = await launch({ kind })
    const names = ['Dee', 'Eve', '小助手']
    const made = await done(
      Promise.all(names.map((name) => createBot(muster.app.bots, { connectionId: 'local', name }))),
    )
    expect(made.map(({ bot, problems }) => [bot.title, ...problems])).toEqual(names.map((name) => [name]))
  })

  it('says what went wrong after the profile was made, and never takes over an existing one', async () => {
    const muster = await launch({ kind })
    muster.hermes.faults.fail(
      'shell.exec',
      { message: 'no shell' },
      { when: ({ command }) => command.includes(' rm ') },
    )
    muster.hermes.cli['memory reset'] = () => ({ code: 1, output: 'disk full' })
    muster.hermes.faults.dropAnswer('profiles.create')
    const creating = createBot(muster.app.bots, { connectionId: 'local', name: 'Dee' })
    await wait(121_000)
    expect((await done(creating)).problems).toEqual(['It still has a copy of what default remembers: disk full'])
    await expect(create(muster, { profile: 'ada' })).rejects.toThrow('already exists')
  })

  it('leaves alone a bot of that name made elsewhere, when the refusal is lost on the way', async () => {
    const muster = await launch({ kind })
    const elsewhere = await launch({ kind, hermes: muster.hermes })
    await create(elsewhere, {})
    muster.hermes.profile('dee').memory = 'learnt'
    muster.hermes.faults.dropAnswer('profiles.create')
    const failure = createBot(muster.app.bots, { connectionId: 'local', name: 'Dee' }).catch((error) => error)
    await wait(121_000)
    expect(await done(failure)).toBeInstanceOf(Error)
    expect(muster.hermes.profile('dee').memory).toBe('learnt')
    expect((await create(muster, {})).bot.profile).toBe('dee-2')
  })

  it('reads the list of profiles at most once to create or duplicate a bot', async () => {
    const muster = await launch({ kind })
    await wait(1000)
    const listings = () => muster.hermes.rpcsOf('profiles.list').length
    const before = listings()
    await create(muster, {})
    await done(duplicateBot(muster.app.bots, muster.bot('dee'), 'Eve'))
    expect(listings() - before).toBe(2)
  })

  it('shows a pin and a hiding at once, and takes back only the one that cannot be stored', async () => {
    const muster = await launch({ kind })
    const { roster } = muster.app.bots
    const shown = () => [muster.bot('ada').meta.shared.pinned, muster.bot('ada').meta.shared.hidden]
    const hides = ({ ui_meta }) => ui_meta['hermes-bots'].hidden
    muster.hermes.faults.fail('profiles.configure', { message: 'read-only' }, { when: hides })
    const pinning = roster.rearrange(muster.bot('ada'), () => ({ shared: { pinned: true } }))
    const hiding = roster.rearrange(muster.bot('ada'), () => ({ shared: { hidden: true } })).catch((error) => error)
    expect(shown()).toEqual([true, true])
    await done(pinning)
    expect((await done(hiding)).message).toBe('read-only')
    expect(shown()).toEqual([true, undefined])
  })

  it('takes a toolset away from a room session that is loaded, and from routines', async () => {
    const muster = await launch({ kind, script: () => 'Yes.' })
    const room = await muster.room(['ada', 'bob'])
    await ask(room, '@ada one')
    expect(await change(muster, 'ada', { toolsets: { terminal: false } })).toEqual({})
    await ask(room, '@ada two')
    const calls = muster.hermes.calls.filter((call) => call.profile === 'ada')
    expect([calls[0], calls.at(-1)].map((call) => call?.tools.includes('terminal'))).toEqual([true, false])
    expect(muster.hermes.profile('ada').config.platform_toolsets.cron).not.toContain('terminal')
  })

  it('reports each part that failed and saves the others', async () => {
    const muster = await launch({ kind })
    muster.hermes.faults.fail(
      'profiles.configure',
      { code: 5064, message: 'read-only' },
      { when: (params) => params.soul },
    )
    const parts = { soul: 'New', description: 'Plans.', toolsets: { nonesuch: true }, names: { name: 'Al', title: '' } }
    expect(await change(muster, 'ada', parts)).toEqual({
      soul: 'read-only',
      toolsets: expect.stringContaining('nonesuch'),
    })
    expect(muster.bot('ada')).toMatchObject({ title: 'Al', details: { description: 'Plans.' } })
  })

  it('switches an MCP server by the key that sessions read, and keeps unlisted skills off', async () => {
    const config = {
      mcp_servers: { files: { command: 'x' }, mail: { command: 'y', disabled: true } },
      skills: { disabled: ['outside', 'plan'] },
    }
    const muster = await launch({ kind, profiles: { ada: { config } } })
    expect(off((await setupOf(muster, 'ada')).mcpServers)).toEqual([])
    expect(await change(muster, 'ada', { mcpServers: { files: false }, skills: { plan: true, arxiv: false } })).toEqual(
      {},
    )
    expect(muster.hermes.profile('ada').config).toMatchObject({
      mcp_servers: { files: { enabled: false } },
      skills: { disabled: ['outside', 'arxiv'] },
    })
  })

  it('duplicates everything but routines, group, pins and the original’s name', async () => {
    const shared = {
      title: 'Ada',
      shape: 'cube',
      color: '#123456',
      imageKind: 'photo',
      group: 'Crew',
      chat: 'x',
      pinned: true,
    }
    const soul = withSection('You are Ada (`ada`, @ada), not Adam. Know ada lore.', 'Teammates')
    const ada = {
      soul,
      memory: 'tea',
      ui_meta: { 'hermes-bots': shared, muster: { pet: 'boba' } },
      jobs: [{ id: 'j' }] as any,
    }
    const muster = await launch({
      kind,
      profiles: { ada: { ...ada, avatar: { mime: 'image/png', base64: PHOTO.split(',')[1]! } } },
    })
    const { bot, problems } = await done(duplicateBot(muster.app.bots, muster.bot('ada'), 'Eve'))
    expect([problems, bot.group, bot.meta.shared.chat, bot.meta.shared.pinned]).toEqual([
      [],
      undefined,
      undefined,
      undefined,
    ])
    expect(bot).toMatchObject({
      title: 'Eve',
      look: { shape: 'cube', color: '#123456' },
      meta: { own: { pet: 'boba' } },
    })
    expect(muster.hermes.profile('eve')).toMatchObject({
      soul: 'You are Eve (`eve`, @eve), not Adam. Know ada lore.',
      memory: 'tea',
      jobs: [],
      avatar: muster.hermes.profile('ada').avatar,
    })
  })
})

describe.each(KIND_NAMES)('deleting on %s', (kind) => {
  it('is for good, and no request names the bot afterwards', async () => {
    const muster = await launch({ kind, script: () => 'Yes.' })
    const { bots } = muster.app
    const room = await muster.room(['ada', 'bob'], { style: 'round' })
    await ask(room, 'one')
    await done(bots.chats.open(muster.bot('ada')))
    const deleted = vi.fn()
    bots.deleted.on(deleted)
    await done(deleteBot(bots, muster.bot('ada')))
    const sent = muster.hermes.rpcs.length
    await ask(room, 'two')
    await wait(10 * 60_000)
    await done(bots.roster.refresh())
    expect(deleted.mock.calls).toEqual([['local/ada']])
    expect([muster.hermes.profiles.has('ada'), bots.roster.byId.value.has('local/ada')]).toEqual([false, false])
    expect(
      muster.hermes.rpcs.slice(sent).filter(({ params }) => [params.name, params.profile].includes('ada')),
    ).toEqual([])
    expect(muster.hermes.calls.at(-1)?.profile).toBe('bob')
    await expect(done(deleteBot(bots, muster.bot('default')))).rejects.toThrow('cannot be deleted')
  })

  it('leaves a bot of the same name on another machine', async () => {
    const lab = machine({ kind })
    const muster = await launch({ kind, connections: [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: lab }] })
    await until(() => muster.app.bots.roster.byId.value.has('lab/ada'))
    await done(deleteBot(muster.app.bots, muster.bot('lab/ada')))
    expect([lab.profiles.has('ada'), muster.hermes.profiles.has('ada')]).toEqual([false, true])
  })
})

it('shows toolsets as they are enforced, not as Bot Mode pinned them', async () => {
  const config = {
    tools: { enabled_toolsets: ['file'] },
    platform_toolsets: { cli: ['terminal', 'web', 'memory', 'skills', 'clarify'] },
  }
  const muster = await launch({ profiles: { ada: { config } } })
  expect(off((await setupOf(muster, 'ada')).toolsets)).toEqual(['file', 'code_execution'])
})

it('lets a running turn finish with its old tools, says so, and takes them away afterwards', async () => {
  const held = gate()
  const muster = await launch({ script: () => ({ text: 'Yes.', hold: held.opened }) })
  const room = await muster.room(['ada', 'bob'])
  await done(room.send({ text: '@ada one' }))
  await until(() => muster.hermes.calls.length > 0)
  await change(muster, 'ada', { toolsets: { terminal: false } })
  await wait(3000)
  expect(muster.desktop.toasts.log.at(-1)?.message).toContain('keeps its old tools until this turn ends')
  expect([...muster.hermes.rpcsOf('session.interrupt'), ...muster.hermes.rpcsOf('session.close')]).toEqual([])
  held.open()
  await settled(room)
  await wait(1500)
  await ask(room, '@ada two')
  expect(muster.hermes.calls.at(-1)?.tools).not.toContain('terminal')
})

it.each([true, false])('asks before a costly model (answer: %s)', async (yes) => {
  const muster = await launch({ kind: 'strict' })
  const configure = muster.hermes.methods['profiles.configure']!
  muster.hermes.methods['profiles.configure'] = (params, caller) =>
    params.model && !params.confirm_expensive_model
      ? { ok: false, applied: {}, confirm_required: true, confirm_message: '$150 a million' }
      : configure(params, caller)
  const confirm = vi.spyOn(muster.app.services.overlays, 'confirm').mockResolvedValue(yes)
  const failed = await change(muster, 'ada', { model: { provider: 'acme', model: 'acme-large' } })
  expect(confirm.mock.calls[0]?.[0].body).toBe('$150 a million')
  expect([muster.hermes.profile('ada').config.model.provider === 'acme', 'model' in failed]).toEqual([yes, !yes])
})

it('gives a bot that moves to the custom endpoint its address', async () => {
  const muster = await launch({ profiles: { ada: { config: { model: { provider: 'acme', default: 'acme-large' } } } } })
  Object.assign(muster.hermes.providers[0]!, { api_url: 'http://localhost:1/v1' })
  await change(muster, 'ada', { model: { provider: 'custom', model: 'fake-model' } })
  expect(muster.hermes.profile('ada').config.model).toMatchObject({
    provider: 'custom',
    base_url: 'http://localhost:1/v1',
  })
})
