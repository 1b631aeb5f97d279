import { connect, createServer, type Socket } from 'node:net'
import { pipeline } from 'node:stream'
import { addressAt } from '../live/backend'
import { type HermesOptions, startHermes } from '../live/hermes'
import { listen } from '../live/loopback'

export interface RemoteOptions extends HermesOptions {
  /** The connection's id. */
  id: string
  /** Its name in Settings. */
  label?: string
  network?: Network
}

/** `offline` drops connections at once; `silent` accepts them and never answers, like a machine that is asleep. */
export type Network = 'online' | 'offline' | 'silent'

export type Remote = Awaited<ReturnType<typeof startRemote>>

/** Another machine: one gateway for all its profiles, behind a link that can be cut while the gateway runs on. */
export async function startRemote({ id, label = id, network = 'online', ...options }: RemoteOptions) {
  const hermes = await startHermes({ desktopMode: false, ...options })
  const backend = await hermes.backend()
  const clients = new Set<Socket>()
  const link = createServer({ noDelay: true }, (client) => {
    if (network === 'offline') return client.resetAndDestroy()
    clients.add(client)
    const drop = () => clients.delete(client.destroy())
    if (network === 'silent') return client.on('error', drop)
    return pipeline(client, connect({ host: '127.0.0.1', port: backend.port, noDelay: true }), client, drop)
  })

  function setNetwork(state: Network) {
    network = state
    for (const client of clients) client.destroy()
    clients.clear()
  }

  return {
    id,
    label,
    hermes,
    address: addressAt(await listen(link), backend.token),
    /** Also drops the connections that are open. */
    setNetwork,
    async close() {
      setNetwork('offline')
      link.close()
      await hermes.close()
    },
  }
}
