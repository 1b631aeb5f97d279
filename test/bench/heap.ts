import type { CDPSession } from 'playwright-core'

/** What the page holds after garbage collection, in MB: compiled code with its source text, and all else. */
export async function weighHeap(devtools: CDPSession) {
  const chunks: string[] = []
  const take = ({ chunk }: { chunk: string }) => chunks.push(chunk)
  devtools.on('HeapProfiler.addHeapSnapshotChunk', take)
  await devtools.send('HeapProfiler.takeHeapSnapshot')
  devtools.off('HeapProfiler.addHeapSnapshotChunk', take)

  const { snapshot, nodes, edges } = JSON.parse(chunks.join(''))
  const { node_fields: fields, node_types, edge_fields, edge_types } = snapshot.meta
  const read = (node: number, field: string) => nodes[node + fields.indexOf(field)]
  const isCode = (node: number) => node_types[0][read(node, 'type')] === 'code'

  // Data is whatever can be reached from the roots without passing through code.
  const firstEdge = new Map<number, number>()
  let total = 0
  for (let node = 0, edge = 0; node < nodes.length; node += fields.length) {
    firstEdge.set(node, edge)
    edge += read(node, 'edge_count') * edge_fields.length
    total += read(node, 'self_size')
  }
  const reached = new Set([0])
  let data = 0
  for (const node of reached) {
    data += read(node, 'self_size')
    for (
      let count = 0, edge = firstEdge.get(node)!;
      count < read(node, 'edge_count');
      count++, edge += edge_fields.length
    ) {
      const [type, , target] = edges.slice(edge, edge + edge_fields.length)
      if (edge_types[0][type] !== 'weak' && !isCode(target)) reached.add(target)
    }
  }
  return { dataMb: data / 1e6, codeMb: (total - data) / 1e6 }
}
