import { Graph, layout } from '@dagrejs/dagre'
import {
  Controls,
  type Edge,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
} from '@xyflow/react'
import type { Related, Relative } from 'asknown'
import type { ReactNode } from 'react'
import { useViewpoint } from '../../api/address.ts'
import { useRead } from '../../api/calls.ts'
import { StandingBadge } from '../../memory/standing.tsx'
import { Card } from '../../ui/layout.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Go, Text } from '../../ui/text.tsx'

const REACH = { depth: 2, limit: 24, direction: 'both' } as const
const SIZE = { width: 200, height: 80 }
const NODE_TYPES = { memory: MemoryNode }

type MemoryNode = Node<{ memory: Relative; isCentre: boolean }>

export function Relations({ of }: { of: Relative }): ReactNode {
  const { moment } = useViewpoint()
  const answer = useRead(['related', of.id, moment], (memory) =>
    memory.related(of.id, { ...REACH, ...moment }),
  )
  return (
    <Card title="Relations" about={answer.data?.truncated && `The nearest ${REACH.limit}.`}>
      <Loaded answer={answer}>
        {(related) =>
          related.relations.length === 0 ? (
            <Empty title="It stands alone">
              No memory supports, refines, contradicts, replaces or depends on it.
            </Empty>
          ) : (
            <div className="graph">
              <ReactFlow
                {...laidOut(of, related)}
                nodeTypes={NODE_TYPES}
                fitView
                fitViewOptions={{ minZoom: 0.7, maxZoom: 1, padding: '20px' }}
                minZoom={0.2}
                nodesDraggable={false}
                nodesConnectable={false}
                nodesFocusable={false}
                edgesFocusable={false}
                zoomOnScroll={false}
                preventScrolling={false}
                attributionPosition="top-right"
              >
                <Controls showInteractive={false} position="bottom-right" />
              </ReactFlow>
            </div>
          )
        }
      </Loaded>
    </Card>
  )
}

function laidOut(
  centre: Relative,
  { items, relations }: Related,
): { nodes: MemoryNode[]; edges: Edge[] } {
  const memories = [centre, ...items]
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: 130, nodesep: 14 })
  for (const { id } of memories) graph.setNode(id, { ...SIZE })
  for (const { from, to } of relations) graph.setEdge(from, to, {})
  layout(graph)
  return {
    nodes: memories.map((memory) => ({
      id: memory.id,
      type: 'memory',
      position: { x: graph.node(memory.id).x, y: graph.node(memory.id).y },
      data: { memory, isCentre: memory === centre },
      ...SIZE,
    })),
    edges: relations.map(({ from, type, to, inferred }) => ({
      id: `${from} ${type} ${to}`,
      source: from,
      target: to,
      label: type.replace('_', ' ') + (inferred ? '?' : ''),
      markerEnd: { type: MarkerType.ArrowClosed },
    })),
  }
}

function MemoryNode({ data: { memory, isCentre } }: NodeProps<MemoryNode>): ReactNode {
  return (
    <Go to={`/memories/${memory.id}`} className="node" isCurrent={isCentre}>
      <Handle type="target" position={Position.Left} />
      <Text clipped>{memory.text}</Text>
      <StandingBadge standing={memory.standing} />
      <Handle type="source" position={Position.Right} />
    </Go>
  )
}
