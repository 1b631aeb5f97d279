// @vitest-environment happy-dom
import { fireEvent, screen, within } from '@testing-library/preact'
import { describe, expect, it } from 'vitest'
import { done, KIND_NAMES, launch, until, wait } from '../harness/muster'
import { addJob } from './jobs'

const pane = () => within(screen.getByLabelText('Routines', { selector: 'section' }))
const type = async (label: string, value: string) => {
  fireEvent.input(await until(() => screen.getByLabelText(label)), { target: { value } })
  await wait(5)
}
const click = async (name: string) => {
  fireEvent.click(await until(() => screen.queryByLabelText(name) ?? screen.getByText(name)))
  await wait(5)
}
const submit = () => fireEvent.submit(document.querySelector('.mu-dialog-form')!)

describe.each(KIND_NAMES)('the Routines pane on %s', (kind) => {
  it('stays away until a bot is in front, then follows it', async () => {
    const { desktop, hermes } = await launch({ kind, shell: true })
    addJob(hermes, 'default', { name: 'backup' })
    addJob(hermes, 'ada', { name: '[bot:ada] Letters' })
    desktop.panes.show('muster:bots')
    await wait(100)
    expect(screen.queryByLabelText('Show all bots')).toBeNull()
    await done(desktop.switchTo('ada'))
    await until(() => pane().getByText('Letters'))
    expect(pane().queryByText('backup')).toBeNull()
    await click('Show all bots')
    await until(() => pane().getByText('backup'))
  })

  it('makes a routine from one sentence, and refuses an unclear one without losing it', async () => {
    const { desktop, hermes } = await launch({ kind, shell: true })
    desktop.runCommand('Muster: New routine…')
    await type('What and when', 'Summarize my inbox every weekday at 7')
    submit()
    expect((await until(() => screen.getByRole('alert'))).textContent).toContain('am or pm')
    await type('When', 'every weekday at 7:45')
    screen.getByText('On weekdays at 07:45')
    submit()
    await until(() => pane().getByText('Summarize my inbox'))
    expect(hermes.profile('default').jobs).toMatchObject([
      { prompt: 'Summarize my inbox', schedule: { display: '45 7 * * 1-5' } },
    ])
    expect(hermes.calls).toEqual([])
  })

  it('says that a preview is cut, and keeps the prompt when the picker changes the time', async () => {
    const { app, hermes } = await launch({ kind, shell: true })
    const prompt = 'Long. '.repeat(40)
    const job = addJob(hermes, 'ada', { prompt })
    app.routines.show((await done(app.routines.list('local/ada')))[0])
    await click('Edit')
    await until(() => screen.getByText(/only a cut preview/))
    await click('Pick a schedule')
    await click('Sun')
    await click('Fri')
    await type('Time', '07:45')
    submit()
    await until(() => job.schedule.display === '45 7 * * 0,5')
    expect(job.prompt).toBe(prompt)
  })
})

describe('the Routines pane', () => {
  it('shows a routine as due the moment that it is', async () => {
    const { app, hermes } = await launch({ shell: true })
    addJob(hermes, 'ada', { nextRunAt: Date.now() + 10_000 })
    app.routines.show('local/ada')
    await until(() => pane().getByText(/^Next:/))
    await wait(10_100)
    expect(pane().queryByText(/^Due:/)).not.toBeNull()
  })

  it('opens as a tab when Desktop will not show the pane', async () => {
    const { app, desktop, hermes } = await launch({ shell: true })
    addJob(hermes, 'ada', { name: 'Letters' })
    app.routines.show('local/ada')
    await until(() => pane().getByText('Letters'))
    await wait(1000)
    expect(desktop.panes.workspaces).toEqual([])
    desktop.panes.visible('muster:routines').set(false)
    app.routines.show('local/ada')
    await wait(1000)
    expect(desktop.panes.workspaces).toMatchObject([{ title: 'Routines' }])
    expect(screen.getAllByText('Letters')).toHaveLength(2)
  })

  it('says that its record is damaged, and lists the jobs afresh when asked', async () => {
    const muster = await launch({ shell: true })
    addJob(muster.hermes, 'ada', { name: 'Letters' })
    const damage = (db) => db.put('records', { format: 1, value: 'junk' }, ['routine list', 'local/ada'])
    await done(muster.app.services.database.use(damage))
    await muster.reloadPlugin()
    muster.app.routines.show('local/ada')
    await until(() => pane().getByText(/is damaged/))
    await click('List afresh')
    await until(() => pane().getByText('Letters'))
  })

  it('says that a task is too long, rather than that it has no schedule', async () => {
    const { desktop } = await launch({ shell: true })
    desktop.runCommand('Muster: New routine…')
    await type('What and when', `Every day at 9am ${'read '.repeat(4000)}`)
    submit()
    expect((await until(() => screen.getByRole('alert'))).textContent).toContain('under 16000')
  })
})
