import * as v from 'valibot'
import { type BotId, splitBotId } from '../../bots/bot'
import { isRecord, sameData } from '../../core/data'
import { messageOf } from '../../core/errors'
import type { Room } from '../../rooms/room'
import { NewerFormatError } from '../../storage/format'
import { checked, filled, Id, list, prose, text } from '../checks'

export const MAX_WORKFLOWS = 10
export const MAX_STAGES = 12
export const MAX_STAGE_BOTS = 5
const FORMAT = 1

export const StageSchema = v.strictObject({
  name: filled(text(64)),
  bots: list(Id, 1, MAX_STAGE_BOTS),
  instruction: filled(prose(4000)),
  signOff: v.optional(v.boolean()),
})
export type Stage = v.InferOutput<typeof StageSchema>

export const PlanSchema = v.strictObject({
  name: filled(text(64)),
  /** Offered as the task of a run. */
  task: v.optional(prose(4000)),
  stages: list(StageSchema, 1, MAX_STAGES),
})
export type Plan = v.InferOutput<typeof PlanSchema>

const WorkflowSchema = v.object({ id: v.string(), ...PlanSchema.entries })
/** A plan as a room keeps it. Its stages name their bots by `seatName`. */
export type Workflow = v.InferOutput<typeof WorkflowSchema>

export const toStored = (workflow: Workflow): object => ({ format: FORMAT, ...checked(WorkflowSchema, workflow) })

export function fromStored(stored: unknown): Workflow | Error {
  if (isRecord(stored) && Number(stored.format) > FORMAT) return new NewerFormatError('workflow')
  try {
    return checked(WorkflowSchema, stored)
  } catch (error) {
    return new Error(`A saved workflow is damaged: ${messageOf(error)}`)
  }
}

export const storedIn = (room: Room): unknown[] => room.definition.value.workflows ?? []

export const workflowsOf = (room: Room): (Workflow | Error)[] => storedIn(room).map(fromStored)

export const soundWorkflows = (room: Room): Workflow[] =>
  workflowsOf(room).flatMap((workflow) => (workflow instanceof Error ? [] : workflow))

/** Adds it, or replaces the one with its id. The others stay as they are stored, readable or not. */
export async function saveWorkflow(room: Room, workflow: Workflow): Promise<void> {
  const workflows = [...storedIn(room)]
  const at = workflows.findIndex((stored) => isRecord(stored) && stored.id === workflow.id)
  if (at < 0 && workflows.length >= MAX_WORKFLOWS) throw new Error(`A room keeps ${MAX_WORKFLOWS} workflows at most.`)
  workflows[at < 0 ? workflows.length : at] = toStored(workflow)
  await room.configure({ workflows })
}

/** Takes it as it is stored, not by its place: another window may have changed the list. */
export const deleteWorkflow = (room: Room, stored: unknown): Promise<void> =>
  room.configure({ workflows: storedIn(room).filter((other) => !sameData(other, stored)) })

/** The member that a stage means, unless it has left. */
export function memberNamed(members: readonly BotId[], name: string): BotId | undefined {
  const found = members.filter((id) => id === name || splitBotId(id).profile === name)
  return found.length === 1 ? found[0] : undefined
}

/** A connection's id differs from one Desktop to the next, so a member goes by its profile wherever that is enough. */
export function seatName(members: readonly BotId[], id: BotId): string {
  const { profile } = splitBotId(id)
  return memberNamed(members, profile) ? profile : id
}
