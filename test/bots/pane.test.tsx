// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it, vi } from 'vitest'
import { done, KIND_NAMES, launch, machine, until, wait } from '../harness/muster'

const listed = () =>
  [...document.querySelectorAll('.mu-roster > li')].map(
    (row) => row.dataset.bot?.replace('local/', '') ?? `#${row.querySelector('.mu-label').textContent}`,
  )
const row = (name) => document.querySelector(`[data-bot="${name.includes('/') ? name : `local/${name}`}"] button`)
const header = () => document.querySelector('[data-group] button')
const lists = (...expected) => until(() => expect(listed()).toEqual(expected) ?? true, 5000)
const type = (label, value) => fireEvent.input(screen.getByLabelText(label), { target: { value } })
const entry = (label) => screen.getByText(label, { selector: '.mu-menu-item > span' }).closest('button')

async function choose(target, ...labels) {
  if (target) fireEvent.contextMenu(target)
  else fireEvent.click(screen.getByLabelText('Filter, order and more'))
  for (const label of labels) fireEvent.click(await until(() => entry(label), 100))
  await wait(100)
}

async function submit() {
  await wait(1)
  fireEvent.submit(document.querySelector('.mu-dialog form'))
  await wait(200)
}

async function enter(label) {
  await wait(1)
  fireEvent.keyDown(screen.getByLabelText(label), { key: 'Enter' })
}

async function show(muster) {
  muster.desktop.panes.show('muster:bots')
  await until(() => listed().length > 0)
  await wait(100)
  return muster
}
const pane = async (options) => show(await launch({ shell: true, ...options }))
const reload = async (muster) => muster.reload().then(() => show(muster))
const inGroup = (name) => ({ ui_meta: { 'hermes-bots': { groups: [name] } } })

describe.each(KIND_NAMES)('the Bots pane on %s', (kind) => {
  it('searches without a request, and wakes no bot for a look or a menu', async () => {
    const { hermes, desktop } = await pane({ kind })
    const before = hermes.rpcs.length
    type('Search bots and rooms', ' ＠HÉRMES ')
    await lists('default')
    type('Search bots and rooms', 'nobody')
    fireEvent.click(await until(() => screen.getByText('Show everything')))
    await lists('default', 'ada', 'bob', 'cy')
    await choose(row('ada'), 'Mark as unread')
    await choose(undefined, 'Show', 'Unread')
    await lists('ada')
    expect([hermes.rpcs.length, hermes.started, desktop.errors]).toEqual([before, ['default'], []])
  })

  it('shows a failed open with Retry', async () => {
    const { hermes, desktop } = await pane({ kind })
    hermes.faults.fail('session.list', { message: 'database is locked' })
    fireEvent.click(row('ada'))
    await until(() => screen.getByText('Could not open the chat with Ada: database is locked'))
    fireEvent.click(screen.getByText('Retry'))
    await until(() => desktop.chat.view.get().liveId && row('ada').getAttribute('aria-current') === 'true')
    expect(screen.queryByText('Retry')).toBeNull()
  })

  it('keeps the bots of an offline machine, marked, also after a reload', async () => {
    const lab = machine({ kind, profiles: ['rex'] })
    const muster = await pane({ kind, connections: [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: lab }] })
    await until(() => row('lab/rex'))
    expect(row('lab/default').title).toContain('@hermes-lab')
    lab.goOffline()
    await reload(muster)
    await until(() => row('lab/rex').textContent.includes('Offline'))
    expect(row('ada').textContent).not.toContain('Offline')
    lab.goOnline()
    fireEvent.click(screen.getByText('Retry'))
    await until(() => !row('lab/rex').textContent.includes('Offline'))
    await choose(undefined, 'Show', 'On Lab')
    await lists('lab/default', 'lab/rex')
  })

  it('goes to a bot from the palette, and to a session from its menu', async () => {
    const { hermes, desktop } = await pane({ kind })
    desktop.runCommand('Muster: Go to bot…')
    await until(() => type('Find a bot', 'bo'))
    await enter('Find a bot')
    await until(() => desktop.chat.view.get().profile === 'bob' && screen.queryByLabelText('Find a bot') === null)

    const taxes = hermes.addSession('ada', { title: 'Taxes', messages: ['q', 'a'] })
    for (const title of ['Travel', 'Group: Taxes · r-1']) hermes.addSession('ada', { title, messages: ['q'] })
    await choose(row('ada'), 'Sessions…')
    await until(() => screen.getByText('Travel'))
    type('Filter sessions', 'tax')
    await enter('Filter sessions')
    await until(() => desktop.chat.view.get().storedId === taxes.id)
  })
})

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('arranging bots on %s', (kind) => {
  it('orders by hand with one write a move, and keeps that order after a message and a reload', async () => {
    const muster = await pane({ kind })
    row('cy').focus()
    for (const _ of [1, 2]) fireEvent.keyDown(row('cy'), { key: 'ArrowUp', altKey: true })
    await lists('default', 'cy', 'ada', 'bob')
    await wait(1000)
    expect(muster.hermes.rpcsOf('profiles.configure').map(({ params }) => params.name)).toEqual(['cy', 'cy'])
    expect(document.activeElement).toBe(row('cy'))
    muster.hermes.addSession('bob', { title: 'Bot Chat', messages: ['q', 'a'] })
    await reload(muster)
    await until(() => muster.bot('bob').chat)
    await lists('default', 'cy', 'ada', 'bob')
    await choose(undefined, 'Order', 'By recent activity')
    await lists('bob', 'default', 'cy', 'ada')
  })

  it('leaves the others where they were at the first move, on every computer', async () => {
    const hermes = machine({ kind, profiles: ['ada', 'bob', 'cy', 'dee'] })
    for (const name of ['ada', 'cy', 'dee']) {
      hermes.addSession(name, { title: 'Bot Chat', messages: ['q', 'a'] })
      await wait(5000)
    }
    const muster = await pane({ kind, hermes })
    await lists('dee', 'cy', 'ada', 'default', 'bob')
    await choose(row('ada'), 'Move up')
    await lists('dee', 'ada', 'cy', 'default', 'bob')
    expect(hermes.rpcsOf('profiles.configure').map(({ params }) => params.name)).toEqual(['default', 'ada'])
    muster.close()
    await pane({ kind, hermes })
    await lists('dee', 'ada', 'cy', 'default', 'bob')
  })

  it('pins and hides where Bot Mode does, keeping what else it has stored', async () => {
    const profiles = { ada: {}, bob: { ui_meta: { 'hermes-bots': { future: 1 } } } }
    const { hermes } = await pane({ kind, profiles })
    await choose(row('bob'), 'Pin')
    await choose(row('ada'), 'Hide')
    await lists('bob', 'default')
    expect(hermes.profile('bob').ui_meta).toEqual({ 'hermes-bots': { future: 1, pinned: true } })
    fireEvent.click(screen.getByText('1 hidden bot'))
    await lists('ada')
    await choose(row('ada'), 'Unhide')
    expect(hermes.profile('ada').ui_meta['hermes-bots']).toEqual({ hidden: false })
  })

  it('renames, folds and ungroups a group of Bot Mode', async () => {
    const muster = await pane({ kind, profiles: { ada: inGroup('Zoo'), bob: inGroup('Crew'), cy: inGroup('crew') } })
    await lists('default', '#Crew', 'bob', 'cy', '#Zoo', 'ada')
    const { id } = muster.bot('bob').group
    await choose(header(), 'Rename group…')
    type('Group name', 'ZOO ')
    await submit()
    screen.getByText('There is already a group named Zoo.')
    type('Group name', 'Äpfel')
    await submit()
    expect([muster.bot('bob').group, muster.bot('cy').group]).toEqual(Array(2).fill({ id, name: 'Äpfel' }))
    expect(muster.hermes.profile('bob').ui_meta['hermes-bots']).toEqual({ groups: ['Crew'] })

    fireEvent.click(header())
    await wait(20)
    await reload(muster)
    await lists('default', '#Äpfel', '#Zoo', 'ada')
    await choose(header(), 'Ungroup…')
    fireEvent.click(screen.getByText('Ungroup'))
    await lists('default', 'bob', 'cy', '#Zoo', 'ada')
  })

  it('drags a bot into a group, and out again', async () => {
    await pane({ kind, profiles: { ada: {}, bob: inGroup('Crew') } })
    const drag = (source, target) => {
      const dataTransfer = new DataTransfer()
      const event = (name) => Object.assign(new Event(name, { bubbles: true }), { dataTransfer })
      source.dispatchEvent(event('dragstart'))
      target.dispatchEvent(event('drop'))
    }
    drag(row('ada'), header())
    await lists('default', '#Crew', 'ada', 'bob')
    for (const name of ['ada', 'bob']) drag(row(name), row('default'))
    await lists('default', 'ada', 'bob')
  })
})

it('counts numbers in names, and puts this machine’s bot before its namesake', async () => {
  const connections = [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: machine({ profiles: [] }) }]
  await pane({ profiles: ['bot-10', 'bot-2'], connections })
  await lists('default', 'lab/default', 'bot-2', 'bot-10')
})

it('says why an older gateway cannot pin', async () => {
  await pane({ kind: 'older' })
  await choose(row('ada'))
  expect(entry('Pin').textContent).toContain('hermes update')
})

it('leads to the switch of Bot Mode until that is dismissed', async () => {
  const muster = await pane({ botMode: true })
  fireEvent.click(screen.getByText('Open Plugins'))
  expect(muster.desktop.visited).toEqual(['/settings?tab=plugins'])
  fireEvent.click(screen.getByLabelText('Dismiss'))
  await wait(20)
  await reload(muster)
  expect(screen.queryByText('Open Plugins')).toBeNull()
})

it('draws what other features add', async () => {
  const muster = await pane({ profiles: { default: inGroup('Crew') } })
  const chosen = []
  const item = (label) => () => [{ label, run: () => chosen.push(label) }]
  muster.app.bots.extend({
    botMenu: item('For a bot'),
    groupMenu: item('For a group'),
    paneMenu: item('For the pane'),
    BotMark: ({ bot }) => <p>Mark of {bot.title}</p>,
    GroupActions: ({ group }) => <p>Action of {group.name}</p>,
    Section: ({ search }) => <p>Section [{search}]</p>,
    Welcome: () => <p>Hello there</p>,
  })
  await choose(row('default'), 'For a bot')
  await choose(header(), 'For a group')
  await choose(undefined, 'For the pane')
  expect(chosen).toHaveLength(3)
  for (const text of ['Mark of Hermes', 'Action of Crew', 'Hello there']) screen.getByText(text)
  type('Search bots and rooms', ' Éa')
  await until(() => screen.getByText('Section [ea]'))
})

it('draws few of 2,000 rows, and reaches the last by keyboard', async () => {
  const profiles = Array.from({ length: 2000 }, (_, index) => `bot-${String(index).padStart(4, '0')}`)
  const muster = await pane({ profiles })
  expect(listed().length).toBeLessThan(40)
  row('default').focus()
  fireEvent.keyDown(row('default'), { key: 'End' })
  await until(() => document.activeElement === row('bot-1999'))
  expect(row('bot-1999').parentElement.getAttribute('aria-posinset')).toBe('2001')
  expect(muster.hermes.rpcsOf('session.list').length).toBeLessThanOrEqual(20)
})

it('asks nothing while the pane is behind another', async () => {
  const { hermes, desktop, app } = await pane({})
  desktop.panes.show('sessions')
  await done(app.bots.roster.refresh())
  const before = hermes.rpcsOf('profiles.list').length
  await wait(120_000)
  expect(hermes.rpcsOf('profiles.list')).toHaveLength(before)
})

it('moves nothing under a pointer that is about to click', async () => {
  const muster = await pane({})
  const { activity, chats } = muster.app.bots
  const chat = await done(chats.find(muster.bot('cy')))
  fireEvent.pointerMove(row('ada'))
  activity.said('local/cy', chat.id, 'News')
  await wait(1000)
  expect(row('cy').textContent).toContain('News')
  expect([listed()[0], screen.queryByText('Active now')]).toEqual(['default', null])
  await wait(500)
  expect(listed()[0]).toBe('cy')
  screen.getByText('Active now')
})

it('says when storage is full, and keeps listing and opening bots', async () => {
  const muster = await pane({})
  muster.computer.storageFault = new DOMException('', 'QuotaExceededError')
  await choose(row('ada'), 'Mark as unread')
  await until(() => screen.getByText(/Unread marks .* may be out of date: .+/))
  fireEvent.click(row('bob'))
  await until(() => muster.desktop.chat.view.get().profile === 'bob')
  muster.computer.storageFault = undefined
  await choose(row('ada'), 'Mark as unread')
  await until(() => screen.queryByText(/may be out of date/) === null && row('ada').dataset.unread === 'true')
})

it('names a corrupt record, and lists the bots from Hermes all the same', async () => {
  const muster = await pane({})
  const corrupt = (db) =>
    Promise.all(
      [
        ['read marks', ''],
        ['pane setting', ''],
        ['roster', 'local'],
      ].map((key) => db.put('records', { format: 1, value: 7 }, key)),
    )
  await done(muster.app.services.database.use(corrupt))
  await reload(muster)
  await until(() => screen.getByText(/may be out of date: .*read marks/))
  await lists('default', 'ada', 'bob', 'cy')
})

it('names a malformed list, and keeps the last good one', async () => {
  const { hermes } = await pane({})
  hermes.methods['profiles.list'] = () => ({ profiles: 'many' })
  await choose(undefined, 'Refresh')
  await until(() => screen.getByText(/Could not list the bots on/))
  await lists('default', 'ada', 'bob', 'cy')
})

it('loses only the section or the row that throws', async () => {
  const muster = await pane({})
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const fail = (what) => {
    throw new Error(what)
  }
  muster.app.bots.extend({ Section: () => fail('section'), BotMark: ({ bot }) => bot.profile === 'bob' && fail('row') })
  for (const what of ['section', 'row']) await until(() => screen.getByText(`Muster could not show this: ${what}`))
  expect(row('ada').textContent).toContain('Ada')
})

it('lists each bot once, with the same title, after 20 refreshes and a change of gateway', async () => {
  const lab = machine({ profiles: { ada: { ui_meta: { 'hermes-bots': { title: 'Other Ada' } } } } })
  const muster = await pane({ connections: [{ id: 'lab', label: 'Lab', kind: 'remote', hermes: lab }] })
  await until(() => row('lab/ada'))
  await done(muster.desktop.switchTo('ada', 'lab'))
  for (let count = 0; count < 20; count++) await done(muster.app.bots.roster.refresh())
  expect(listed().sort()).toEqual(['ada', 'bob', 'cy', 'default', 'lab/ada', 'lab/default'])
  expect([muster.bot('ada').title, muster.bot('lab/ada').title]).toEqual(['Ada', 'Other Ada'])
})

it('keeps Desktop’s typing keys from a focused button, and only while it has the focus', async () => {
  await pane({})
  const marks = () => document.querySelectorAll('[data-overlay-surface]').length
  row('ada').focus()
  expect(marks()).toBe(1)
  screen.getByLabelText('Search bots and rooms').focus()
  expect(marks()).toBe(0)
  row('ada').focus()
  type('Search bots and rooms', 'bob')
  await lists('bob')
  row('bob').blur()
  expect(marks()).toBe(0)
})

it('keeps Delete Profile last in a bot’s menu, whatever other features add', async () => {
  await pane({})
  await choose(row('ada'))
  expect(document.querySelector('.mu-menu > hr + :last-child').textContent).toBe('Delete Profile…')
})
