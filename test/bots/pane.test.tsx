// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it } from 'vitest'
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
    await submit()
    await until(() => desktop.chat.view.get().profile === 'bob' && screen.queryByLabelText('Find a bot') === null)

    const taxes = hermes.addSession('ada', { title: 'Taxes', messages: ['q', 'a'] })
    for (const title of ['Travel', 'Group: Taxes · r-1']) hermes.addSession('ada', { title, messages: ['q'] })
    await choose(row('ada'), 'Sessions…')
    await until(() => screen.getByText('Travel'))
    type('Filter sessions', 'tax')
    await submit()
    await until(() => desktop.chat.view.get().storedId === taxes.id)
  })
})

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('arranging bots on %s', (kind) => {
  it('orders by hand with one write a move, and keeps that order after a message and a reload', async () => {
    const muster = await pane({ kind })
    row('cy').focus()
    for (const _ of [1, 2]) fireEvent.keyDown(row('cy'), { key: 'ArrowUp', altKey: true })
    await lists('default', 'cy', 'ada', 'bob')
    expect(muster.hermes.rpcsOf('profiles.configure').map(({ params }) => params.name)).toEqual(['cy', 'cy'])
    expect(document.activeElement).toBe(row('cy'))
    muster.hermes.addSession('bob', { title: 'Bot Chat', messages: ['q', 'a'] })
    await reload(muster)
    await until(() => muster.bot('bob').chat)
    await lists('default', 'cy', 'ada', 'bob')
    await choose(undefined, 'Order', 'By recent activity')
    await lists('bob', 'default', 'cy', 'ada')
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
