import { randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelCall, ModelStep, Script } from '../script'
import { listen } from './loopback'
import { type ChatRequest, readCall, type SideKind, sideKindOf } from './model-request'

export const MODEL_NAME = 'fake-model'

/** Times are epoch milliseconds, so they compare with `performance.timeOrigin + performance.now()` in a page. */
export interface RecordedCall extends ModelCall {
  arrivedAt: number
  firstTokenAt?: number
  endedAt?: number
  /** Hermes hung up before the answer ended. */
  aborted?: boolean
}

export type Model = Awaited<ReturnType<typeof startModel>>

export const now = () => performance.timeOrigin + performance.now()

/** An OpenAI-compatible provider on loopback. Assign to `script` at any time. */
export async function startModel(script: Script = () => 'OK') {
  const server = createServer((request, response) =>
    serve(request, response).catch((error) => {
      console.error('The scripted model failed:', error)
      if (response.headersSent) response.destroy()
      else fail(response, { status: 400, message: `The script failed: ${error}` })
    }),
  )
  const model = {
    url: `http://127.0.0.1:${await listen(server)}/v1`,
    script,
    calls: [] as RecordedCall[],
    sideCalls: [] as (RecordedCall & { kind: SideKind })[],
    /** Escalating leaves each dangerous command to the user. */
    sideReplies: {
      title: 'Scripted chat',
      approval: 'ESCALATE',
      review: 'Nothing to save.',
      other: 'Scripted answer.',
    },
    close() {
      server.close()
      server.closeAllConnections()
    },
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const arrivedAt = now()
    if (request.url === '/v1/models') return send(response, 200, { object: 'list', data: [{ id: MODEL_NAME }] })
    if (request.url !== '/v1/chat/completions') return fail(response, { status: 404, message: 'Not found' })

    const body = (await json(request)) as ChatRequest
    const apiKey = request.headers.authorization?.replace('Bearer ', '') ?? ''
    const call: RecordedCall = { ...readCall(body, apiKey), arrivedAt }
    const kind = sideKindOf(call)
    if (kind) model.sideCalls.push(Object.assign(call, { kind }))
    else model.calls.push(call)
    response.on('close', () => Object.assign(call, { endedAt: now(), aborted: !response.writableEnded }))

    const step = kind ? model.sideReplies[kind] : await model.script(call)
    await play(typeof step === 'string' ? { text: step } : step, call, response, body.stream)
  }

  return model
}

async function play(step: ModelStep, call: RecordedCall, response: ServerResponse, stream = false) {
  if (step.delayMs) await sleep(step.delayMs)
  if (step.error) return fail(response, step.error)

  const envelope = { id: randomUUID(), created: Math.floor(Date.now() / 1000), model: MODEL_NAME }
  const emit = (fields: object) => {
    if (!stream || response.destroyed) return
    response.write(`data: ${JSON.stringify({ ...envelope, object: 'chat.completion.chunk', ...fields })}\n\n`)
  }
  const emitDelta = (delta: object) => {
    call.firstTokenAt ??= now()
    emit({ choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] })
  }
  if (stream) response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()

  const pieces = typeof step.text === 'string' ? (step.text.match(/\S+\s*|\s+/g) ?? []) : (step.text ?? [])
  for (const [index, content] of pieces.entries()) {
    if (index && step.chunkMs) await sleep(step.chunkMs)
    if (response.destroyed) return
    emitDelta({ content })
  }
  await Promise.allSettled([step.hold])

  const invocation = step.tool && { name: step.tool.name, arguments: JSON.stringify(step.tool.args) }
  const tool_calls = invocation && [{ index: 0, id: `call_${envelope.id}`, type: 'function', function: invocation }]
  if (tool_calls) emitDelta({ tool_calls })

  const { input, output } = step.tokens ?? { input: 100, output: pieces.length }
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
  const ending = { index: 0, finish_reason: tool_calls ? 'tool_calls' : 'stop' }
  if (!stream) {
    const message = { role: 'assistant', content: pieces.join(''), tool_calls }
    return send(response, 200, { ...envelope, object: 'chat.completion', choices: [{ ...ending, message }], usage })
  }
  emit({ choices: [{ ...ending, delta: {} }] })
  emit({ choices: [], usage })
  response.end('data: [DONE]\n\n')
}

function send(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

function fail(response: ServerResponse, { status, message }: { status: number; message: string }) {
  send(response, status, { error: { message } })
}
