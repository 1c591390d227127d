import type { AccessOptions, AccessRule, Role } from 'asknown'
import type { ReactNode } from 'react'
import { ROLES } from '../../../../src/model/identity.ts'
import { ACTIONS, type Action } from '../../../../src/model/rules/rule.ts'
import { AskedAction } from '../../ui/action.tsx'
import { ChangeDialog, type Closable } from '../../ui/dialog.tsx'
import { Choice, Field, Select } from '../../ui/fields.tsx'
import { capitalised, isolated, scopeInWords } from '../../ui/format.ts'
import { Badge, Name } from '../../ui/text.tsx'
import {
  CoverageFields,
  coverageOf,
  coveredCell,
  expiryCell,
  nameCell,
  reachInWords,
} from './coverage.tsx'
import { newName, Register } from './register.tsx'

export function Access(): ReactNode {
  return (
    <Register<AccessRule>
      title="Access rules"
      about="A denial wins over every role and every grant."
      none="Roles and scopes alone decide who may do what."
      read={({ policy }, cursor) => policy.list({ cursor, counted: true })}
      columns={{
        Name: nameCell,
        Effect: ({ effect, actions }) => (
          <>
            <Badge tone={effect === 'deny' ? 'bad' : 'good'}>{effect}</Badge> {actions.join(', ')}
          </>
        ),
        'For whom': (rule) => <Name>{callersInWords(rule)}</Name>,
        Covers: coveredCell,
        Ends: expiryCell,
      }}
      needs="govern"
      add={['Add a rule', (close) => <AddDialog close={close} />]}
      end={({ id, name }) => (
        <AskedAction
          label="Remove"
          question={`Remove ${isolated(name)}`}
          run={({ policy }) => policy.remove(id).then(() => 'Rule removed.')}
        >
          It stops applying at once, in every process.
        </AskedAction>
      )}
    />
  )
}

function AddDialog({ close }: Closable): ReactNode {
  return (
    <ChangeDialog
      title="Add an access rule"
      verb="Add"
      close={close}
      change={async ({ policy }, typed) => {
        const who = {
          actors: typed.list('actors'),
          roles: typed.list<Role>('roles'),
          purposes: typed.list('purposes'),
        }
        const coverage = coverageOf(typed)
        const limits = [who, coverage.scope, coverage.memories].flatMap(Object.values)
        if (typed.raw('effect') === 'deny' && !limits.some(Boolean))
          throw new Error(
            'This would shut everyone out of everything, you too. Say for whom, or which memories.',
          )
        const rule = await policy.add(await newName(typed, policy.list), {
          ...coverage,
          effect: typed.raw('effect') as AccessOptions['effect'],
          actions: typed.list<Action>('actions') ?? [],
          who: Object.values(who).some(Boolean) ? who : undefined,
        })
        return `Rule added. ${reachInWords(rule)}`
      }}
    >
      <div className="fields">
        <Field label="Name" name="name" required />
        <Select label="Effect" name="effect" options={['deny', 'allow']} />
      </div>
      <div className="row">
        {ACTIONS.map((action) => (
          <Choice
            key={action}
            label={capitalised(action)}
            name="actions"
            value={action}
            defaultChecked={action === 'read'}
          />
        ))}
      </div>
      <fieldset>
        <legend>For whom</legend>
        <div className="fields">
          <Field label="Actors" name="actors" placeholder="Any, you too" />
          <Select label="Role" name="roles" options={ROLES} none="Any" />
          <Field label="Purposes" name="purposes" placeholder="Any" />
        </div>
      </fieldset>
      <CoverageFields />
    </ChangeDialog>
  )
}

function callersInWords({ who, except, sharedWith }: AccessRule): string {
  const named = (callers: NonNullable<AccessRule['who']>): string =>
    Object.entries(callers)
      .map(([field, names]) => `${field.slice(0, -1)} ${names.map(isolated).join(' or ')}`)
      .join(' with ')
  const parts = [
    who ? named(who) : 'everyone',
    sharedWith && `in ${scopeInWords(sharedWith, 'any scope')}`,
    except && `except ${named(except)}`,
  ]
  return capitalised(parts.filter(Boolean).join(' '))
}
