/** A scripted model. The simulated gateway and the real one's loopback model both play the same scripts. */

export interface ModelCall {
  /** The profile whose turn this is. */
  profile: string
  /** The newest user message. */
  prompt: string
  /** The conversation so far, without the system prompt. */
  messages: { role: 'user' | 'assistant' | 'tool'; text: string }[]
  /** What the tools called since `prompt` returned, oldest first. Empty on a turn's first call. */
  toolResults: string[]
  /** The system prompt. */
  system: string
  /** The names of the tools on offer. */
  tools: string[]
  /** How many images came with `prompt`. */
  images: number
  /** The provider key that the call was made with. */
  apiKey: string
}

export interface ModelStep {
  /** Wait this long before the first token. */
  delayMs?: number
  /** A string streams word by word; an array streams piece by piece. */
  text?: string | string[]
  /** Wait this long between pieces. */
  chunkMs?: number
  /** After the text, keep the stream open until this settles. */
  hold?: Promise<unknown>
  /** Call a tool after the text. The script is then asked again, with the result in `toolResults`. */
  tool?: { name: string; args: Record<string, unknown> }
  /** Fail as a provider would, instead of answering. */
  error?: { status: number; message: string }
  /** The use to report for this call. */
  tokens?: { input: number; output: number }
}

export type Script = (call: ModelCall) => string | ModelStep | Promise<string | ModelStep>
