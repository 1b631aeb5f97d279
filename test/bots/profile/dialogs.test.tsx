// @vitest-environment happy-dom
import { fireEvent, screen } from '@testing-library/preact'
import { describe, expect, it, vi } from 'vitest'
import { showEditProfile } from '../../../src/bots/profile/edit-dialog'
import { following, reworded, soulOf } from '../../../src/bots/profile/persona'
import { offerTemplates } from '../../../src/bots/profile/templates'
import { askForName } from '../../../src/ui/name-dialog'
import { KIND_NAMES, launch, type Muster, until, wait } from '../../harness/muster'

vi.mock('../../../src/ui/picture', async (original) => ({
  ...(await original<object>()),
  scalePicture: async () => `data:image/png;base64,${btoa('\x89PNG scaled')}`,
}))

const type = (label: string, value: string) => fireEvent.input(screen.getByLabelText(label), { target: { value } })
const press = (text: string) => fireEvent.click(screen.getByText(text))
const submit = () => fireEvent.submit(document.querySelector('form')!)
const closed = () => until(() => !document.querySelector('dialog'))
async function unfold(label: RegExp) {
  fireEvent((await until(() => screen.queryByText(label)))!.closest('details')!, new Event('toggle'))
  await wait(200)
}
async function edit(muster: Muster) {
  showEditProfile(muster.app.bots, muster.bot('ada'))
  await wait(200)
  await unfold(/^Advanced/)
  muster.hermes.rpcs.length = 0
}
const writes = ({ hermes }: Muster) =>
  hermes
    .rpcsOf('profiles.configure')
    .flatMap(({ params }) => Object.keys(params).filter((key) => !/^(name|profile)$|expected/.test(key)))

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('the dialogs on %s', (kind) => {
  it('creates a bot from a template and opens its chat', async () => {
    const muster = await launch({ kind })
    offerTemplates(muster.app.bots, () => [
      { label: 'Critic', design: { name: 'Café', soul: 'Doubt.', toolsets: { web: false } } },
    ])
    muster.desktop.runCommand('Muster: New Agent')
    fireEvent.change(screen.getByLabelText('Template'), { target: { value: 'Critic' } })
    expect(screen.getByText('The template switches off web.')).toBeTruthy()
    submit()
    await closed()
    await until(() => muster.desktop.openedSessions.length > 0)
    expect(muster.hermes.profile('cafe').soul).toBe('Doubt.')
    expect(muster.hermes.profile('cafe').config.platform_toolsets.cli).not.toContain('web')
    expect(muster.hermes.calls).toEqual([])
  })

  it('sends only what changed, keeps the edits when a part fails, and then sends only that part', async () => {
    const muster = await launch({ kind })
    await edit(muster)
    type('Description', 'Plans.')
    type('SOUL.md', 'Be brief.')
    type('Name', 'Ada ')
    muster.hermes.faults.fail(
      'profiles.configure',
      { code: 5064, message: 'read-only' },
      { when: (params) => params.soul, times: 1 },
    )
    submit()
    await until(() => screen.queryByText('SOUL.md not saved: read-only'))
    expect(screen.getByLabelText<HTMLTextAreaElement>('SOUL.md').value).toBe('Be brief.')
    submit()
    await closed()
    expect(writes(muster)).toEqual(['description', 'soul', 'soul'])
    expect(muster.hermes.profile('ada')).toMatchObject({ soul: 'Be brief.', description: 'Plans.' })
  })
})

it('says why a gateway that is too old cannot create or edit', async () => {
  const muster = await launch({ kind: 'older' })
  const entries = muster.app.bots.extensions.value.flatMap((extension) => extension.botMenu?.(muster.bot('ada')) ?? [])
  expect(entries).toContainEqual(
    expect.objectContaining({ label: 'Edit Profile…', disabled: expect.stringContaining('too old') }),
  )
  muster.desktop.runCommand('Muster: New Agent')
  type('Name', 'Dee')
  expect([screen.getByText<HTMLButtonElement>('Create').disabled, Boolean(screen.queryByText(/too old/))]).toEqual([
    true,
    true,
  ])
})

it.each([
  [true, 'You are Grace.', 'Grace plans.'],
  [false, 'You are Ada.', 'Ada plans.'],
])('offers to reword the persona after a rename (accepted: %s)', async (accepted, soul, description) => {
  const muster = await launch({ profiles: { ada: { soul: 'You are Ada.', description: 'Ada plans.' } } })
  await edit(muster)
  type('Name', 'Grace')
  if (!accepted) fireEvent.click(screen.getByLabelText(/^Also reword/))
  submit()
  await closed()
  expect(muster.hermes.profile('ada')).toMatchObject({ soul, description })
  expect(muster.bot('ada').title).toBe('Grace')
})

it('does not overwrite a SOUL.md that changed meanwhile until asked again', async () => {
  const muster = await launch()
  await edit(muster)
  type('SOUL.md', 'Mine')
  muster.hermes.profile('ada').soul = 'Theirs'
  submit()
  await until(() => screen.queryByText(/changed elsewhere/))
  expect(muster.hermes.profile('ada').soul).toBe('Theirs')
  submit()
  await closed()
  expect(muster.hermes.profile('ada').soul).toBe('Mine')
})

it('switches code execution off with the terminal, and asks before discarding', async () => {
  const muster = await launch()
  await edit(muster)
  await unfold(/^Toolsets/)
  fireEvent.click(screen.getByLabelText('Terminal'))
  expect(screen.getByLabelText<HTMLInputElement>('Code execution').checked).toBe(false)
  fireEvent.click(screen.getByLabelText('Code execution'))
  expect(screen.getByText(/can still run commands/)).toBeTruthy()
  press('Cancel')
  press('Discard')
  await closed()
  expect(muster.hermes.rpcsOf('cli.exec')).toEqual([])
})

it('generates a portrait once there is a generator, and offers a pet that has no address', async () => {
  const muster = await launch()
  muster.hermes.pets = [{ slug: 'boba', displayName: 'Boba', dataUri: 'data:image/png;base64,AAAA' }]
  await edit(muster)
  press('Portrait…')
  press('Generate')
  await until(() => screen.queryByText(/No image generator is set up/))
  muster.hermes.imageBackend = () => 'data:image/png;base64,AAAA'
  press('Generate')
  await until(() => screen.queryByText('Remove picture'))
  press('Pet…')
  fireEvent.click((await until(() => screen.queryByText('Boba')))!)
  submit()
  await closed()
  expect(muster.bot('ada')).toMatchObject({
    details: { hasAvatar: true },
    meta: { shared: { imageKind: 'photo' }, own: { pet: 'boba' } },
  })
})

it.each([
  ['Ada and Adam, Ada-2', [['Ada', 'Eve']], 'Eve and Adam, Ada-2'],
  [
    'A is not B',
    [
      ['A', 'B'],
      ['B', 'A'],
    ],
    'B is not A',
  ],
  ['你是小助手。', [['小助手', '大师']], '你是大师。'],
  ['Jose\u0301!', [['José', '$& (1)']], '$& (1)!'],
  ['C++ (dev) here', [['C++ (dev)', 'Go']], 'Go here'],
] as const)('rewords %s', (text, changes, expected) => {
  expect(reworded(text, changes)).toBe(expected)
})

it('writes a first title and description into a SOUL.md that Muster wrote', () => {
  const after = { name: 'Ada', title: 'Planner', description: 'Plans.' }
  expect(following(soulOf('Ada', '', ''), { name: 'Ada', title: '', description: '' }, after)).toBe(
    soulOf('Ada', 'Planner', 'Plans.'),
  )
})

it('keeps what was typed when a template is chosen, and drops what the last template gave', async () => {
  const muster = await launch()
  offerTemplates(muster.app.bots, () => [
    { label: 'Critic', design: { name: 'Cy', title: 'Critic', description: 'Doubts.' } },
    { label: 'Poet', design: { name: 'Po', title: 'Poet' } },
  ])
  muster.desktop.runCommand('Muster: New Agent')
  type('Name', 'Mine')
  for (const value of ['Critic', 'Poet']) fireEvent.change(screen.getByLabelText('Template'), { target: { value } })
  const shown = ['Name', 'Title', 'Description'].map((label) => screen.getByLabelText(label).value)
  expect(shown).toEqual(['Mine', 'Poet', ''])
})

it('stays open until a name is saved, so that a failure is seen', async () => {
  const muster = await launch()
  const save = () => new Promise((_, reject) => setTimeout(reject, 500, new Error('disk full')))
  askForName(muster.app.services.overlays, { title: 'Name it', label: 'Name', action: 'Save', save })
  submit()
  fireEvent.click(screen.getByLabelText('Close'))
  await until(() => screen.getByText('disk full'))
})
