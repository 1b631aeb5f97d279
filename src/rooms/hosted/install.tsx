import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { Checkbox } from '../../ui/field'
import { Notice } from '../../ui/notice'
import type { Rooms } from '../rooms'

/** `Rooms.create` fills it in. */
const WANTED = { connection: '', profile: '', room: '', members: [] }

export function installHostedRooms(rooms: Rooms): void {
  const { hosts, bots } = rooms
  rooms.extend({
    NewRoomOption({ members, onChange }) {
      const ticked = useSignal(false)
      const reason = hosts.whyNot(members)
      const on = ticked.value && !reason
      useEffect(() => onChange({ hosted: on ? WANTED : undefined }), [on])
      return (
        <div class="mu-field">
          <Checkbox checked={on} disabled={Boolean(reason)} onChange={(checked) => (ticked.value = checked)}>
            Keep running when Desktop is closed
          </Checkbox>
          <div class="mu-muted">
            {reason ??
              'The gateway runs the room. Its members are then fixed and speak one at a time, replies do not stream, ' +
                'and bots’ questions cannot be answered. It has no styles, topics, token counts or workflows.'}
          </div>
        </div>
      )
    },
  })
  bots.extend({
    Section: () => (
      <>
        {Object.entries(hosts.known.value).map(
          ([id, host]) =>
            host?.problem &&
            bots.roster.machine(id)?.state.value.is === 'ready' && (
              <Notice key={id} tone="warning" action={{ label: 'Retry', run: () => void hosts.refresh(id) }}>
                {host.problem}
              </Notice>
            ),
        )}
      </>
    ),
  })
}
