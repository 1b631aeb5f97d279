import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktop } from '../desktop/desktop'
import { type Contender, inDesktop, lastKeyAt, seenAt, showRoster, watchFor } from './contenders'
import { addBots, botNames } from './home'
import { MODEL_DELAYS_MS, mean, median, sum } from './statistics'

const MEMBERS = botNames(6)
let exchanges = 0

/** One question. Each member answers it once, in ten words, and passes after that. */
async function exchange({ page, model, traffic }: Desktop, contender: Contender, delayMs: number, turns: number) {
  const mark = (profile: string) => `mark${exchanges}${profile}`
  const answered = new Set<string>()
  exchanges++
  model.script = ({ profile }) => {
    const text = answered.has(profile) ? '(pass)' : `${mark(profile)} and nine more words that finish this short answer`
    answered.add(profile)
    return { delayMs, chunkMs: 30, text: text.replace('answer', `end${mark(profile)}`) }
  }
  for (const profile of MEMBERS) for (const text of [mark(profile), `end${mark(profile)}`]) await watchFor(page, text)
  const box = page.getByLabel(contender.roomBox, { exact: true }).last()
  traffic.reset()
  await box.pressSequentially('What shall we do next?', { delay: 60 })
  const before = model.calls.length
  await box.press('Enter')
  const sentAt = await lastKeyAt(page)
  const calls = () => model.calls.slice(before)
  for (let waited = 0; calls().filter((call) => call.endedAt).length < turns; waited += 100) {
    if (waited > 200_000) throw new Error(`${contender.name} took ${calls().length} of ${turns} turns`)
    await sleep(100)
  }
  await sleep(2500)

  const earlier = calls().slice(0, -1)
  const modelTime = sum(earlier.map((call) => call.endedAt! - call.arrivedAt))
  const replies = calls().slice(0, MEMBERS.length)
  return {
    overhead: (calls().at(-1)!.arrivedAt - sentAt - modelTime) / turns,
    firstText: await Promise.all(
      replies.map(async (call) => (await seenAt(page, mark(call.profile))) - call.firstTokenAt!),
    ),
    sixAnswers:
      Math.max(...(await Promise.all(MEMBERS.map((profile) => seenAt(page, `end${mark(profile)}`))))) - sentAt,
    bytes: traffic.bytes().rpc,
  }
}

export function measureRoom(contender: Contender) {
  return inDesktop(contender.options, async (desktop) => {
    const { page } = desktop
    await addBots(desktop, 10, MEMBERS.length)
    await showRoster(page)
    await contender.openRoom(page)
    const series = async (turns: number) => {
      const results = []
      for (const delayMs of MODEL_DELAYS_MS) results.push(await exchange(desktop, contender, delayMs, turns))
      return results
    }
    // Six answers and five passes. The first exchange also pays for a new backend's first model call.
    const first = await exchange(desktop, contender, 500, 11)
    const serial = await series(11)
    let quickest = serial
    if (contender.name === 'muster') {
      await page.getByRole('button', { name: 'Room settings' }).click()
      await page.getByLabel('Style', { exact: true }).selectOption('parallel')
      await page.getByRole('button', { name: 'Save', exact: true }).click()
      quickest = await series(6)
    }
    return {
      'turn-overhead': mean(serial.map((result) => result.overhead)),
      'turn-overhead-new-room': first.overhead,
      'first-text': median(serial.flatMap((result) => result.firstText)),
      'room-bytes': mean(serial.map((result) => result.bytes)),
      'six-answers': mean(quickest.map((result) => result.sixAnswers)),
    }
  })
}
