// Runs in the page before Desktop does. Times are epoch milliseconds, like the scripted model's.
{
  const now = () => performance.timeOrigin + performance.now()
  /** The moment after the next frame has been drawn. */
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(now()))))

  /** When the first frame in which `check` holds has been drawn. */
  const when = (check) =>
    new Promise((done) => {
      const look = () => {
        if (!check()) return
        observer.disconnect()
        done(drawn())
      }
      const observer = new MutationObserver(look)
      observer.observe(document, { subtree: true, childList: true, characterData: true })
      look()
    })

  const count = (text) => (document.body?.textContent ?? '').split(text).length - 1
  const keys = []
  const clicks = []
  addEventListener(
    'keydown',
    ({ timeStamp }) => keys.push({ at: performance.timeOrigin + timeStamp, drawn: drawn() }),
    true,
  )
  addEventListener('pointerdown', ({ timeStamp }) => clicks.push(performance.timeOrigin + timeStamp), true)

  const seen = {}
  window.probe = {
    keys,
    clicks,
    seen,
    watch(text, times = 1) {
      seen[text] = when(() => count(text) >= times)
    },
    /** From the last press of the mouse to the first frame in which `check` holds. It sees styles and attributes too. */
    async sinceClick(check) {
      const before = clicks.length
      while (clicks.length === before || !check()) await new Promise(requestAnimationFrame)
      await new Promise((done) => setTimeout(done))
      return now() - clicks.at(-1)
    },
    /** Whether a row that is on show has this text. The rows of both plugins are buttons. */
    shows(text) {
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
      while (walker.nextNode()) {
        const { data, parentElement } = walker.currentNode
        if (data === text && parentElement.closest('button')?.checkVisibility({ visibilityProperty: true })) return true
      }
      return false
    },
    watchMatch(text) {
      seen[text] = when(() => document.querySelector('mark')?.textContent === text)
    },
  }

  const { paintText, paintTimes } = sessionStorage
  if (paintText) {
    seen.window = when(() => document.querySelector('[role=tab]'))
    window.probe.watch(paintText, Number(paintTimes))
  }
}
