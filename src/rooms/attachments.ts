import * as v from 'valibot'
import type { TurnFile } from '../gateway/turn/types'
import type { Database } from '../storage/database'
import { Records } from '../storage/records'
import type { RoomFile } from './engine/entries'

/** Every kind of gateway takes this many with one prompt. */
export const MAX_FILES = 10

export function sizeOf(base64: string): number {
  return Math.floor(((base64.length - (base64.slice(-2).split('=').length - 1)) * 3) / 4)
}

/** The bytes of the files sent in one room. They are kept out of its log, so that reading the log stays quick. */
export class Attachments {
  private readonly records: Records<string>

  constructor(database: Database, room: string) {
    this.records = new Records(database, { name: `file of room ${room}`, version: 1, schema: v.string() })
  }

  async add({ name, mime, base64 }: TurnFile, id: string): Promise<RoomFile> {
    await this.records.put(id, base64)
    return { id, name, mime, size: sizeOf(base64) }
  }

  /** Where the bytes are: here, unless a gateway hosts the room. */
  fetch = (id: string): Promise<string | undefined> => this.records.get(id)

  async read({ id, name, mime }: RoomFile): Promise<TurnFile> {
    const base64 = await this.fetch(id)
    if (base64 === undefined) throw new Error(`The file ${name} is no longer on this computer.`)
    return { name, mime, base64 }
  }

  erase(): Promise<void> {
    return this.records.clear()
  }
}
