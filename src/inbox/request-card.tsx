import { useSignal } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import type { Answer, Question, UserRequest } from '../gateway/turn/types'
import { useAction } from '../ui/action'
import { Button, firstClick } from '../ui/button'
import { TextInput } from '../ui/field'
import { onEnter } from '../ui/keys'
import { Notice } from '../ui/notice'
import { CHOICES } from './approvals'
import './request-card.css'

interface RequestCardProps {
  /** The title of the bot that asks. */
  who: string
  request: UserRequest
  answer(answer: Answer): Promise<void>
}

type Send = (answer: Answer) => void

/** An approval, question, password or secret that a bot waits for. */
export function RequestCard(props: RequestCardProps) {
  // What was typed for one request must never answer the next. Old gateways give approvals no id.
  return <Card key={JSON.stringify(props.request)} {...props} />
}

function Card({ who, request, answer }: RequestCardProps) {
  const sent = useSignal(false)
  const sending = useAction(async (given: Answer) => {
    if (sent.peek()) return
    await answer(given)
    sent.value = true
  })
  const send = sending.run
  const frame = (wants: string, body: ComponentChildren) => (
    <fieldset class="mu-request mu-stack" disabled={sent.value} aria-busy={sending.busy}>
      <legend>{`${who} ${wants}`}</legend>
      {sent.value ? <output class="mu-muted">Answer sent.</output> : body}
      {sending.error && <Notice tone="error">Could not send your answer. Try again. {sending.error}</Notice>}
    </fieldset>
  )
  if (request.kind === 'questions') return frame('asks', <Questions questions={request.questions} send={send} />)
  if (request.kind === 'password') return frame('needs your sudo password', <Secret label="Password" send={send} />)
  if (request.kind === 'secret') {
    return frame('needs a secret', <Secret label={request.variable || 'Secret'} prompt={request.prompt} send={send} />)
  }
  return frame(
    'asks for approval',
    <>
      {request.description && <div class="mu-muted mu-selectable">{request.description}</div>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and it takes a dialog's first focus from Allow */}
      <pre class="mu-selectable" dir="ltr" tabIndex={0}>
        {revealed(request.command)}
      </pre>
      <div class="mu-row">
        {request.choices.map((choice) => (
          <Choice key={choice} primary={choice === 'once'} pick={() => send([choice])} label={CHOICES[choice]} />
        ))}
      </div>
    </>,
  )
}

/** Invisible and reordering characters are spelt out, so that the command shown is the command that runs. */
function revealed(command: string): string {
  return command.replace(/[^\P{Cc}\n\t]|\p{Cf}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
}

function Choice({ label, pick, primary }: { label: string; pick(): void; primary?: boolean }) {
  return (
    <Button kind={primary ? 'primary' : 'plain'} onClick={firstClick(pick)}>
      {label}
    </Button>
  )
}

interface Draft {
  picked: string[]
  typed: string
}

function answerTo({ multiple }: Question, { picked, typed }: Draft): string {
  const all = [...picked, typed.trim()].filter(Boolean)
  return multiple && all.length > 0 ? JSON.stringify(all) : (all[0] ?? '')
}

function Questions({ questions, send }: { questions: Question[]; send: Send }) {
  const drafts = useSignal<Record<number, Draft>>({})
  const draftAt = (at: number): Draft => drafts.value[at] ?? { picked: [], typed: '' }
  const answers = questions.map((question, at) => answerTo(question, draftAt(at)))
  const complete = answers.every(Boolean)
  const submit = () => complete && send(answers)
  return (
    <>
      {questions.map(({ id, text, choices, multiple }, at) => {
        const { picked, typed } = draftAt(at)
        const change = (draft: Draft) => {
          drafts.value = { ...drafts.value, [at]: draft }
        }
        const choose = (choice: string, on: boolean) =>
          change(
            multiple
              ? { typed, picked: choices.filter((other) => (other === choice ? on : picked.includes(other))) }
              : { typed: '', picked: [choice] },
          )
        return (
          <fieldset key={id} class="mu-stack">
            <legend class="mu-selectable" dir="auto">
              {text}
            </legend>
            <div class="mu-row">
              {choices.map((choice) =>
                multiple || questions.length > 1 ? (
                  <label key={choice} class="mu-checkbox mu-row">
                    <input
                      type={multiple ? 'checkbox' : 'radio'}
                      checked={picked.includes(choice)}
                      onChange={(event) => choose(choice, event.currentTarget.checked)}
                    />
                    {choice}
                  </label>
                ) : (
                  <Choice key={choice} label={choice} pick={() => send([choice])} />
                ),
              )}
            </div>
            <TextInput
              aria-label={`Your answer to: ${text}`}
              placeholder={choices.length > 0 ? 'Something else…' : 'Your answer'}
              value={typed}
              onValue={(typed) => change({ typed, picked: multiple ? picked : [] })}
              onKeyDown={onEnter(submit)}
            />
          </fieldset>
        )
      })}
      <SendOrSkip ready={complete} submit={submit} skip={() => send(questions.map(() => ''))} />
    </>
  )
}

/** The value lives only in this component, and goes with it. */
function Secret({ label, prompt, send }: { label: string; prompt?: string; send: Send }) {
  const value = useSignal('')
  const submit = () => value.value && send([value.value])
  return (
    <>
      {prompt && <div class="mu-selectable">{prompt}</div>}
      <TextInput
        type="password"
        aria-label={label}
        placeholder={label}
        value={value.value}
        onValue={(text) => (value.value = text)}
        onKeyDown={onEnter(submit)}
      />
      <SendOrSkip ready={value.value !== ''} submit={submit} skip={() => send([''])} />
    </>
  )
}

function SendOrSkip({ ready, submit, skip }: { ready: boolean; submit(): void; skip(): void }) {
  return (
    <div class="mu-row">
      <Button kind="primary" disabled={!ready} onClick={submit}>
        Send answer
      </Button>
      <Choice label="Skip" pick={skip} />
    </div>
  )
}
