import * as v from 'valibot'
import { messageOf } from '../core/errors'
import { clip } from '../core/text'
import { call, text } from './rpc'
import type { Socket } from './transport'

const Result = v.object({ blocked: v.nullish(v.boolean()), hint: text, code: v.number(), output: text })

/** Runs `hermes` with these arguments, without a shell, and gives its output. A non-zero exit is an error. */
export async function runCli(socket: Socket, argv: string[]): Promise<string> {
  const { blocked, hint, code, output } = await call(socket, 'cli.exec', { argv }, Result)
  if (blocked || code !== 0) throw new Error(clip((hint || output).trim(), 500) || `hermes exited with code ${code}.`)
  return output
}

const ShellResult = v.object({ code: v.number(), stdout: text, stderr: text })

/** A non-zero exit is the caller's to judge. */
export function runShell(socket: Socket, command: string): Promise<v.InferOutput<typeof ShellResult>> {
  return call(socket, 'shell.exec', { command }, ShellResult)
}

/** For `.catch` on `config get` and `config unset`. */
export function ifNotSet(error: unknown): string {
  if (messageOf(error).includes('not set')) return ''
  throw error
}

/** As one word for a POSIX shell. */
export const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`
