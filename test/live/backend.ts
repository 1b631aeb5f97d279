import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Home } from './home'
import { connect, type Json } from './socket'

export interface RestRequest {
  path: string
  method?: string
  body?: unknown
  timeoutMs?: number
}

export const addressAt = (port: number, token: string) => ({
  baseUrl: `http://127.0.0.1:${port}`,
  wsUrl: `ws://127.0.0.1:${port}/api/ws?token=${token}`,
  token,
})

export type Address = ReturnType<typeof addressAt>

/** Calls a backend's REST API and gives the answer as text. HTTP errors reject, worded as Desktop words them. */
export async function fetchText({ baseUrl, token }: Address, { path, method, body, timeoutMs = 15_000 }: RestRequest) {
  const response = await fetch(baseUrl + path, {
    method,
    headers: { 'content-type': 'application/json', 'x-hermes-session-token': token },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  })
  const text = await response.text()
  if (!response.ok) throw new Error(`${response.status}: ${text || response.statusText}`)
  return text
}

/** One `hermes serve` process. It keeps its address when it is started again. */
export class Backend extends EventEmitter<{ exit: [{ code: number | null; signal: string | null }] }> {
  port = 0
  /** Everything that it has printed. */
  log = ''
  readonly token = randomUUID()
  #child?: ChildProcess
  #ready?: Promise<this>

  constructor(
    readonly home: Home,
    readonly profile: string,
    readonly desktopMode: boolean,
  ) {
    super()
  }

  get address() {
    return addressAt(this.port, this.token)
  }

  get running() {
    return Boolean(this.#child)
  }

  get pid() {
    return this.#child?.pid
  }

  /** Starts it unless it is running, and waits until it listens. */
  start() {
    this.#ready ??= new Promise((resolve, reject) => {
      const { bin, env, userDir } = this.home
      const args = ['--profile', this.profile, 'serve', '--host', '127.0.0.1', '--port', String(this.port)]
      const mode = this.desktopMode && { HERMES_DESKTOP: '1', TERMINAL_CWD: userDir }
      const child = spawn(bin, args, {
        cwd: userDir,
        env: { ...env, ...mode, HERMES_DASHBOARD_SESSION_TOKEN: this.token },
        stdio: ['ignore', 'pipe', 'pipe'],
      })
      const logStart = this.log.length
      const onOutput = (data: Buffer) => {
        this.log += data
        const port = this.log.slice(logStart).match(/HERMES_\w+_READY port=(\d+)\n/)?.[1]
        if (!port) return
        this.port = Number(port)
        resolve(this)
      }
      const onEnd = (cause: unknown) => {
        this.#child = this.#ready = undefined
        reject(new Error(`The backend of "${this.profile}" ended before it was ready (${cause}):\n${this.log}`))
      }
      child.stdout.on('data', onOutput)
      child.stderr.on('data', onOutput)
      this.#child = child.on('error', onEnd).on('exit', (code, signal) => {
        onEnd(signal ?? code)
        this.emit('exit', { code, signal })
      })
    })
    return this.#ready
  }

  /** A crash, unless another signal is given. */
  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    if (this.#child?.kill(signal)) await once(this.#child, 'exit')
  }

  async restart() {
    await this.kill()
    return this.start()
  }

  connect() {
    return connect(this.address.wsUrl)
  }

  async rest(request: RestRequest): Promise<Json> {
    return JSON.parse((await fetchText(this.address, request)) || 'null')
  }
}
