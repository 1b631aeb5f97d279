import { once } from 'node:events'
import type { AddressInfo, Server } from 'node:net'

/** Starts listening on loopback and gives the port. */
export async function listen(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}
