// Runs in each window before the renderer. Like Electron's preload, it only forwards calls to the main process.
;(() => {
  const { url, calls, events } = window.rigSettings
  const socket = new WebSocket(url)
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve))
  const pending = new Map()
  const listeners = Object.fromEntries(events.map((name) => [name, new Set()]))
  let lastId = 0

  socket.addEventListener('message', ({ data }) => {
    const { id, event, value, error } = JSON.parse(data)
    if (event) for (const listener of [...listeners[event]]) listener(value)
    else if (error === undefined) pending.get(id).resolve(value)
    else pending.get(id).reject(new Error(error))
    pending.delete(id)
  })

  const invoke = (name, args) =>
    new Promise((resolve, reject) => {
      const id = ++lastId
      pending.set(id, { resolve, reject })
      void opened.then(() => socket.send(JSON.stringify({ id, name, args })))
    })

  const bridge = { getPathForFile: () => '' }
  function expose(name, member) {
    const [first, second] = name.split('.')
    bridge[first] = second ? { ...bridge[first], [second]: member } : member
  }
  for (const name of calls) expose(name, (...args) => invoke(name, args))
  for (const name of events) {
    expose(name, (listener) => {
      listeners[name].add(listener)
      return () => void listeners[name].delete(listener)
    })
  }
  window.hermesDesktop = bridge

  // With only loopback, Chromium would report a machine that is offline.
  Object.defineProperty(navigator, 'onLine', { value: true, configurable: true })

  // tsx wraps named functions in this helper, also in those that `page.evaluate` sends here.
  window.__name = (target) => target
})()
