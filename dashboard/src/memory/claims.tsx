import type { Scope, StatedClaim } from 'asknown'
import type { ReactNode } from 'react'
import { valueInWords } from '../ui/format.ts'
import { Badge, Go, Name, When } from '../ui/text.tsx'
import { factParams } from './fact-address.ts'

export function Claims({ claims, scope }: { claims: StatedClaim[]; scope: Scope }): ReactNode {
  return (
    <ul className="claims">
      {claims.map((claim) => (
        <li key={JSON.stringify(claim)}>
          <Go to="/time" params={factParams({ ...claim, scope })}>
            <Name>{claim.key}</Name>
          </Go>
          {claim.op !== 'set' && <Badge>{claim.op}</Badge>}
          {claim.value !== undefined && (
            <strong>
              <Name>{valueInWords(claim.value)}</Name>
            </strong>
          )}
          <span className="muted">
            of <Name>{claim.subject}</Name>, from <When at={claim.validFrom} />
            {claim.validUntil && (
              <>
                {' '}
                until <When at={claim.validUntil} />
              </>
            )}
            {claim.when && `, when ${JSON.stringify(claim.when)}`}
            {claim.unless && `, unless ${JSON.stringify(claim.unless)}`}
          </span>
        </li>
      ))}
    </ul>
  )
}
