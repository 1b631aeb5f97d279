import type { Backend } from './backend'
import type { SimulatedHermes } from './hermes'
import type { Socket } from './socket'

export type Params = Record<string, any>

export interface GatewayEvent {
  type: string
  session_id?: string
  payload?: any
  [stamp: string]: unknown
}

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message)
  }
}

/** A call that Desktop's translation refuses before the wire. The caller gets a plain Error, with no code. */
export class ClientError extends Error {}

/** Where a request arrived. */
export interface Caller {
  hermes: SimulatedHermes
  backend: Backend
  socket: Socket
}

export type Method = (params: Params, caller: Caller) => any
export type Methods = Record<string, Method>

export const throughJson = <T>(value: T): T => JSON.parse(JSON.stringify(value ?? null))

export const isRecord = (value: unknown): value is Params =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const without = <T extends object>(record: T, ...keys: string[]) =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key))) as T

export const cut = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}...` : text)

// Starts from the clock, so that ids made after the demo reloads differ from those that it saved.
let serial = Date.now()

/** Unique across machines. */
export const hexId = (length: number) =>
  (Math.imul(++serial, 0x9e3779b1) >>> 0).toString(16).padStart(length, '0').slice(-length)
