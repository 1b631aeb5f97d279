import { assetMethods } from '../methods/assets'
import { attachmentMethods } from '../methods/attachments'
import { cliMethods } from '../methods/cli'
import { cronMethods } from '../methods/cron'
import { machineMethods } from '../methods/machine'
import { profileMethods } from '../methods/profiles'
import { promptMethods } from '../methods/prompts'
import { sessionMethods } from '../methods/sessions'
import type { Kind } from './kind'

/** Hermes 0.20.4. The other kinds are told as differences from it. */
export const classic: Kind = {
  name: 'classic',
  version: '0.20.4',
  traits: {
    redirects: true,
    joinsQueue: true,
    keepsFailedTurn: true,
    autoContinue: true,
    batchQuestions: true,
    teachesMessaging: true,
    orphans: 'reaped',
    keepsProfilesApart: false,
    approvalsWait: false,
    manyViewers: false,
    oneId: false,
    oneBackend: false,
    locksUiMeta: false,
    laterCron: false,
    ticksEveryProfile: false,
  },
  methods: {
    ...sessionMethods,
    ...promptMethods,
    ...attachmentMethods,
    ...profileMethods,
    ...assetMethods,
    ...cronMethods,
    ...cliMethods,
    ...machineMethods,
  },
  shapeEvent: (event) => event,
  announceAsk({ id, kind, session, payload }, phase) {
    if (phase === 'opened') session.emit(`${kind}.request`, payload)
    if (phase === 'expired' && kind !== 'approval') session.emit(`${kind}.expire`, { request_id: id })
  },
}
