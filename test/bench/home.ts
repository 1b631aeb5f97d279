import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Desktop } from '../desktop/desktop'
import { ROOM } from './contenders'

export const PREVIEW = 'A short earlier answer'
export const botNames = (count: number) => Array.from({ length: count }, (_, at) => `bot${at + 101}`)

/** Bot Mode uploads a 160 px picture of each face that lacks one, which swamps the gateway. A used home has them. */
const drawSnapshot = `(() => {
  const canvas = Object.assign(document.createElement('canvas'), { width: 160, height: 160 })
  const pen = canvas.getContext('2d')
  pen.fillStyle = '#14b8a6'
  pen.arc(80, 80, 70, 0, 7)
  pen.fill()
  return canvas.toDataURL().split(',')[1]
})()`

/** Gives the home bots as Bot Mode leaves them: bundled skills, a title, a face and a short Bot Chat. */
export async function addBots({ hermes, page, model, reload }: Desktop, count: number, inRoom = 0) {
  const { script } = model
  model.script = () => PREVIEW
  hermes.addProfile('seed')
  const socket = await hermes.connect('seed')
  const { session_id, stored_session_id: chat } = await socket.request('session.create', { hidden: true })
  await socket.request('session.title', { session_id, title: 'Bot Chat' })
  const answered = socket.next('message.complete', session_id)
  await socket.request('prompt.submit', { session_id, text: 'Hello' })
  await answered
  await socket.request('session.close', { session_id })
  await hermes.backends.get('seed')!.kill()
  model.script = script

  const snapshot = Buffer.from(await page.evaluate<string>(drawSnapshot), 'base64')
  for (const [at, name] of botNames(count).entries()) {
    const groups = at < inRoom ? [ROOM] : []
    const block = { title: `Bot ${at + 101}`, shape: 'circle', color: '#14b8a6', imageKind: 'shape', chat, groups }
    hermes.addProfile({ name, skills: true, description: 'Helps out.', uiMeta: { 'hermes-bots': block } })
    hermes.write(join(hermes.profileDir(name), 'assets/avatar.png'), snapshot)
    execFileSync('sh', ['-c', 'cp "$0"/state.db* "$1"', hermes.profileDir('seed'), hermes.profileDir(name)])
  }
  execFileSync('rm', ['-r', hermes.profileDir('seed')])
  await reload()
}

/** They are named `Chore 1` and so on, and are not due. */
export async function addRoutines({ hermes }: Desktop, profile: string, count: number) {
  const socket = await hermes.connect()
  for (let number = 1; number <= count; number++) {
    await socket.request('cron.manage', {
      action: 'add',
      profile,
      name: `Chore ${number}`,
      prompt: 'Tidy up.',
      schedule: 'every 30d',
    })
  }
  socket.close()
}
