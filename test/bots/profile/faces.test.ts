// @vitest-environment happy-dom
import { describe, expect, it } from 'vitest'
import { facesOf } from '../../../src/bots/faces/faces'
import { changeBot } from '../../../src/bots/profile/change-bot'
import { done, KIND_NAMES, launch, type Muster, wait } from '../../harness/muster'

const png = (side: number, rest = '') => {
  const size = `\0\0${String.fromCharCode(side >> 8, side & 255)}`
  return { mime: 'image/png', base64: btoa(`\x89PNG\r\n\x1a\n\0\0\0\rIHDR${size}${size}\x08${rest}`) }
}
const profiles = { ada: { avatar: png(256) }, bob: { avatar: png(160) }, cy: { avatar: png(256) } }
const fetched = ({ hermes }: Muster) =>
  hermes.rpcsOf('profiles.get_asset').flatMap(({ params }) => (params.asset === 'avatar' ? [params.name] : []))

function show(muster: Muster, name: string, visible = true) {
  const looks = facesOf(muster.app.bots).of(`local/${name}`)
  const hide = looks.watch(Object.assign(document.createElement('span'), { checkVisibility: () => visible }))
  return { hide, picture: () => looks.appearance.value.picture, pet: () => looks.appearance.value.pet }
}

describe.each(KIND_NAMES.filter((kind) => kind !== 'older'))('pictures on %s', (kind) => {
  it('are fetched once, for faces on screen, and a snapshot is not one', async () => {
    const muster = await launch({ kind, profiles })
    const [ada, , bob] = [show(muster, 'ada'), show(muster, 'ada'), show(muster, 'bob')]
    show(muster, 'cy').hide()
    await wait(95_000)
    expect([ada.picture(), bob.picture()]).toEqual([expect.stringMatching(/^blob:/), undefined])
    await muster.reload()
    const again = show(muster, 'ada')
    await wait(35_000)
    expect(again.picture()).toMatch(/^blob:/)
    // A shared gateway cannot say whether a picture has changed, so there one is fetched again at each check.
    expect(fetched(muster)).toEqual(['ada', 'bob', ...(kind === 'shared' ? ['ada', 'bob', 'ada', 'ada'] : [])])
  })

  it('follow a change that leaves no trace in the metadata, and a removal', async () => {
    const muster = await launch({ kind, profiles })
    const ada = show(muster, 'ada')
    await wait(1000)
    const first = ada.picture()
    muster.hermes.profile('ada').avatar = png(256, 'new')
    await wait(31_000)
    expect([ada.picture() === first, fetched(muster)]).toEqual([false, ['ada', 'ada']])
    await done(changeBot(muster.app.bots, muster.bot('ada'), { picture: null }))
    // Bot Mode uploads the copy that it kept.
    muster.hermes.profile('ada').avatar = png(256)
    await done(muster.app.bots.roster.refresh())
    await wait(31_000)
    expect(ada.picture()).toBeUndefined()
  })
})

it('asks nothing about faces in a hidden pane, and tries a failed fetch again', async () => {
  const muster = await launch({ profiles })
  show(muster, 'cy', false)
  await wait(1000)
  const asked = muster.hermes.rpcsOf('shell.exec').length
  await wait(120_000)
  expect(muster.hermes.rpcsOf('shell.exec')).toHaveLength(asked)
  muster.hermes.faults.fail('profiles.get_asset', { code: 5066, message: 'busy' }, { times: 1 })
  const ada = show(muster, 'ada')
  await wait(31_000)
  expect(ada.picture()).toMatch(/^blob:/)
})

it('shows a pet, and asks for it once', async () => {
  const muster = await launch({ profiles: { ada: { ui_meta: { muster: { pet: 'boba' } } } } })
  muster.hermes.pets = [{ slug: 'boba', displayName: 'Boba', dataUri: 'data:image/png;base64,AAAA' }]
  const ada = show(muster, 'ada')
  await wait(65_000)
  expect([ada.pet(), muster.hermes.rpcsOf('pet.thumb').length]).toEqual([expect.stringMatching(/^blob:/), 1])
})
