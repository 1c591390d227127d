import type { Handle, Verdict } from 'asknown/client'
import { ShieldAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { downloadJson } from '../../ui/files.tsx'
import { counted } from '../../ui/format.ts'

/** The ways to put the log to the test, by their buttons. They share one place for the outcome, so an old one never stands beside a new one. */
export const PROOFS: Record<string, (memory: Handle) => Promise<ReactNode>> = {
  async Checkpoint({ audit }) {
    const checkpoint = await audit.checkpoint()
    downloadJson(`checkpoint-${checkpoint.size}.json`, checkpoint)
    return (
      <output className="notice good">
        <ShieldCheck />
        <p>Checkpoint signed. Keep it away from this store.</p>
      </output>
    )
  },
  'Verify with the memories': async ({ audit }) => (
    <Verification of={await audit.verify({ deep: true })} />
  ),
  Verify: async ({ audit }) => <Verification of={await audit.verify()} />,
}

function Verification({ of: { ok, size, fault, at, memories } }: { of: Verdict }): ReactNode {
  const [first] = memories?.faults ?? []
  return (
    <output className={ok ? 'notice good' : 'notice bad'}>
      {ok ? <ShieldCheck /> : <ShieldAlert />}
      <p>
        {ok
          ? `The chain of ${counted(size, 'event')} is whole.`
          : `Verification failed: ${fault}${at ? `, at event ${at}` : ''}.`}
        {memories && ` Of ${memories.checked} memories, ${memories.faulty} differ from the log.`}
        {first && ` The first is ${first.id}.`}
      </p>
    </output>
  )
}
