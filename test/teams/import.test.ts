// @vitest-environment happy-dom
import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { createBot } from '../../src/bots/profile/create-bot'
import { templatesOf } from '../../src/bots/profile/templates'
import { withSection } from '../../src/gateway/soul-section'
import { Records } from '../../src/storage/records'
import { gatherTeam } from '../../src/teams/files/export'
import { RECEIPT_FORMAT, TeamImport } from '../../src/teams/files/import'
import { checkTeam } from '../../src/teams/files/team'
import { parseTeam, writeTeam } from '../../src/teams/files/team-file'
import { STARTERS } from '../../src/teams/starters'
import { done, KIND_NAMES, launch, type Muster, until } from '../harness/muster'
import { activeToolsets, stockSkills } from '../simulated/gateway/profile'

const CREW = parseTeam(readFileSync('test/formats/team-1.json', 'utf8'))
const ABLE = KIND_NAMES.filter((kind) => kind !== 'older')

async function home(kind: string, profiles: any = []) {
  const muster = await launch({ kind: kind as any, profiles })
  muster.hermes.profile('default').skills = stockSkills()
  // Memory is then erased by the CLI, where a test can make it fail.
  muster.hermes.faults.fail('shell.exec', {}, { when: ({ command }: any) => command.includes('rm -f'), times: 99 })
  return muster
}
const bringIn = (muster: Muster, team = CREW) => done(new TeamImport(muster.app.teams, team, 'local').run())
const isStock = (params: object) => JSON.stringify(params).includes('Stock')
const planOf = (muster: Muster, team = CREW) => done(new TeamImport(muster.app.teams, team, 'local').plan())
const profilesOf = (muster: Muster) => muster.app.bots.roster.bots.value.map((bot) => bot.profile).sort()
async function exported(muster: Muster, names = ['zoe', 'max']) {
  const { team } = await done(
    gatherTeam(
      muster.app.teams,
      'Crew',
      names.map((name) => muster.bot(name).id),
    ),
  )
  return writeTeam(team)
}

describe.each(ABLE)('team files on %s', (kind) => {
  const ADDS_ROUTINE = kind === 'classic' ? 'cli.exec' : 'cron.manage'

  it('imports all of a file, and its export gives the same team in a second home', async () => {
    const first = await home(kind)
    const [room] = await bringIn(first)
    const zoe = first.hermes.profile('zoe')
    expect(activeToolsets(zoe)).not.toContain('terminal')
    expect(first.app.routines.all.value).toMatchObject([
      { title: 'Market', state: 'paused', room: room!.id },
      { title: 'Stock', state: 'paused' },
    ])
    expect(first.hermes.calls).toEqual([])

    zoe.memory = 'private memory'
    zoe.env.MY_KEY = 'private key'
    zoe.soul = withSection(zoe.soul, 'private teammates')
    const text = await exported(first)
    expect(text).not.toContain('private')
    expect(parseTeam(text)).toMatchObject({ bots: CREW.bots, rooms: CREW.rooms })

    const second = await home(kind)
    await bringIn(second, parseTeam(text))
    expect(await exported(second)).toBe(text)
  })

  it('creates a starter team with its room, twice over', async () => {
    const muster = await home(kind)
    const team = checkTeam(STARTERS[0])
    await bringIn(muster, team)
    await bringIn(muster, team)
    expect(muster.app.rooms.all.value.map((room) => room.definition.value)).toMatchObject([
      { name: 'Research team', members: ['local/scout', 'local/vera', 'local/atlas'], lead: 'local/atlas' },
      { workflows: [{ stages: [{ bots: ['scout-2', 'vera-2'] }, { bots: ['atlas-2'] }] }] },
    ])
  })

  it('saves a bot as a template that New Agent is offered', async () => {
    const muster = await home(kind, { ada: { soul: 'You rhyme.' } })
    await done(muster.app.teams.templates.save(muster.bot('ada'), ' Poet '))
    await expect(done(muster.app.teams.templates.save(muster.bot('ada'), 'poet'))).rejects.toThrow('already')
    await muster.reload()
    await until(() => templatesOf(muster.app.bots).length)
    expect(templatesOf(muster.app.bots)).toMatchObject([{ label: 'Poet', design: { name: 'Ada', soul: 'You rhyme.' } }])
  })

  it('never overwrites a bot, and mentions follow the new name', async () => {
    const muster = await home(kind, { max: { soul: 'Mine.' } })
    const before = structuredClone(muster.hermes.profile('max'))
    expect((await planOf(muster)).notes).toEqual(['No bot is overwritten, so this adds @max-2.'])
    const [room] = await bringIn(muster)
    expect(muster.hermes.profile('max')).toEqual(before)
    expect(muster.hermes.profile('zoe').soul).toContain('Ask @max-2 about')
    expect(room!.definition.value.members).toEqual(['local/zoe', 'local/max-2'])
  })

  it('says beforehand what this machine lacks and what is over', async () => {
    const team = structuredClone(CREW)
    team.bots[1]!.skills = { knitting: true }
    team.bots[1]!.routines = [{ title: 'Party', schedule: '2020-01-01T09:00:00+00:00', prompt: 'Go.' }]
    const muster = await home(kind)
    expect((await planOf(muster, team)).notes).toEqual([
      expect.stringContaining('knitting'),
      expect.stringContaining('Party is left out'),
    ])
    await bringIn(muster, team)
    expect(muster.hermes.profile('max').jobs).toEqual([])
  })

  it.each([
    ['profiles.create', (params: any) => params.name === 'max'],
    ['profiles.configure', (params: any) => params.name === 'max'],
    ['cli.exec', (params: any) => params.argv.includes('terminal')],
    ['cli.exec', (params: any) => params.argv.includes('reset')],
    [ADDS_ROUTINE, isStock],
  ])('can be run again after %s fails halfway (%#)', async (method, when) => {
    const clean = await home(kind)
    await bringIn(clean)
    const muster = await home(kind)
    muster.hermes.profile('default').memory = 'What Hermes knows.'
    muster.hermes.faults.fail(method, { code: 5000, message: 'Disk full' }, { when, times: 99 })
    await expect(bringIn(muster)).rejects.toThrow('Disk full')
    muster.hermes.faults.clear()
    await muster.reload()
    await bringIn(muster)
    expect(profilesOf(muster)).toEqual(['default', 'max', 'zoe'])
    expect(muster.hermes.profile('zoe').memory).toBe('')
    expect(await exported(muster)).toBe(await exported(clean))
  })

  it('leaves alone a bot that took the name between two attempts', async () => {
    const muster = await home(kind)
    muster.hermes.faults.fail(
      'profiles.create',
      { code: 5000, message: 'Disk full' },
      { when: (it: any) => it.name === 'max' },
    )
    await expect(bringIn(muster)).rejects.toThrow('Disk full')
    muster.hermes.faults.clear()
    muster.hermes.addProfile('max', { soul: 'Mine.', memory: 'Dear to me.' })
    await bringIn(muster)
    expect(muster.hermes.profile('max')).toMatchObject({ soul: 'Mine.', memory: 'Dear to me.', ui_meta: {} })
    expect(profilesOf(muster)).toContain('max-2')
  })

  describe('after a failure', () => {
    const FULL = { code: 5000, message: 'Disk full' }
    async function failed(method: string, when: (params: any) => boolean, team = CREW) {
      const muster = await home(kind)
      muster.hermes.faults.fail(method, FULL, { when, times: 99 })
      await expect(bringIn(muster, team)).rejects.toThrow('Disk full')
      muster.hermes.faults.clear()
      return muster
    }

    it('does not erase a bot that the user has since made with the same name and persona', async () => {
      const team = checkTeam({ muster: 'team', format: 1, name: 'One', bots: [{ id: 'max', name: 'Max' }] })
      const muster = await failed('profiles.create', () => true, team)
      await done(createBot(muster.app.bots, { connectionId: 'local', name: 'Max' }))
      muster.hermes.profile('max').memory = 'Dear to me.'
      await bringIn(muster, team)
      expect(muster.hermes.profile('max').memory).toBe('Dear to me.')
    })

    it('keeps what a bot has learnt since only a setting of it failed', async () => {
      const muster = await failed('cli.exec', ({ argv }) => argv.includes('terminal'))
      muster.hermes.profile('zoe').memory = 'Learnt.'
      await bringIn(muster)
      expect(muster.hermes.profile('zoe').memory).toBe('Learnt.')
    })

    it('knows its own bot by a persona with joined emoji', async () => {
      const team = structuredClone(CREW)
      team.bots[0]!.soul = 'You cook 👩‍🍳'
      const muster = await failed('cli.exec', ({ argv }) => argv.includes('reset'), team)
      await bringIn(muster, team)
      expect(profilesOf(muster)).toEqual(['default', 'max', 'zoe'])
    })

    it('goes on with a file in which the fault has been corrected', async () => {
      const muster = await failed(ADDS_ROUTINE, isStock)
      const team = structuredClone(CREW)
      team.bots[0]!.routines![1]!.prompt = 'Corrected.'
      await bringIn(muster, team)
      expect(profilesOf(muster)).toEqual(['default', 'max', 'zoe'])
      expect(muster.hermes.profile('zoe').jobs).toHaveLength(2)
    })

    it('says so if its record is damaged, and can still import', async () => {
      const muster = await failed('profiles.create', () => true)
      const records = new Records(muster.app.services.database, RECEIPT_FORMAT)
      for (const key of (await done(records.all())).keys()) await done(records.put(key, {} as any))
      expect((await planOf(muster)).notes).toEqual([expect.stringContaining('damaged')])
      await bringIn(muster)
      expect(profilesOf(muster)).toEqual(['default', 'max', 'zoe'])
    })
  })

  it('exports nothing when the gateway’s reply is malformed', async () => {
    const muster = await home(kind, ['zoe', 'max'])
    muster.hermes.methods['profiles.describe'] = () => ({ soul: 7 })
    await expect(exported(muster)).rejects.toThrow('profiles.describe')
  })

  it('refuses a damaged picture before it creates anything', async () => {
    const muster = await home(kind)
    const team = structuredClone(CREW)
    team.bots[1]!.picture = 'data:image/png;base64,A'
    await expect(bringIn(muster, team)).rejects.toThrow('The picture of Max')
    expect(profilesOf(muster)).toEqual(['default'])
  })

  it('exports a room as it was when the export began', async () => {
    const muster = await home(kind, ['zoe', 'max', 'eve'])
    const room = await muster.room(['zoe', 'max'])
    const text = gatherTeam(muster.app.teams, 'Crew', room.definition.value.members).then(({ team }) => writeTeam(team))
    await done(room.configure({ members: ['local/zoe', 'local/max', 'local/eve'] }))
    expect(parseTeam(await done(text)).rooms).toMatchObject([{ members: ['zoe', 'max'] }])
  })

  it('exports a group that has outgrown its room, without the room', async () => {
    const names = Array.from({ length: 25 }, (_, n) => `bot${n}`)
    const ui_meta = { 'hermes-bots': { groups: ['All'] } }
    const muster = await home(kind, Object.fromEntries(names.map((name) => [name, { ui_meta }])))
    const { team, notes } = await done(
      gatherTeam(
        muster.app.teams,
        'All',
        names.map((name) => `local/${name}`),
      ),
    )
    expect(parseTeam(writeTeam(team)).bots).toHaveLength(25)
    expect(notes).toEqual([expect.stringContaining('The room All is left out')])
  })

  it('lets a damaged template harm no other', async () => {
    const muster = await home(kind, ['ada'])
    await done(muster.app.teams.templates.shelf.set('odd', { label: 'Odd', design: {} } as any))
    await done(muster.app.teams.templates.save(muster.bot('ada'), 'Poet'))
    expect(templatesOf(muster.app.bots).map(({ label }) => label)).toEqual(['Poet'])
    const odd = muster.app.teams.templates.menu().items!.find(({ label }) => label === 'odd (unreadable)…')
    odd!.run!()
    await until(() => document.body.textContent?.includes('damaged (design.name'))
  })
})

it('is disabled on an older gateway, with the reason', async () => {
  const muster = await home('older', ['ada'])
  await expect(planOf(muster)).rejects.toThrow('too old')
  const items = muster.app.bots.extensions.value.flatMap((it) => [
    ...(it.paneMenu?.() ?? []),
    ...(it.botMenu?.(muster.bot('ada')) ?? []),
  ])
  for (const label of ['Starter teams', 'Import a team file…', 'Export bot…', 'Save as template…']) {
    expect(items).toContainEqual(expect.objectContaining({ label, disabled: expect.stringContaining('too old') }))
  }
})
