import { resolve } from 'node:path'
import envPaths from 'env-paths'
import untildify from 'untildify'
import { Switches } from '../../../integrations/machine/switches.ts'
import { UpkeepDiary } from '../../../integrations/machine/upkeep-diary.ts'
import { Following } from '../../../integrations/project/following.ts'
import { isPostgres, isServer } from '../../../model/location.ts'
import type { Scope } from '../../../model/scope.ts'
import { DEFAULT_TENANT } from '../../../model/scope.ts'

/** The folder that a location names. Undefined for a URL. */
export function folderOfStore(location: string): string | undefined {
  return isPostgres(location) || isServer(location) ? undefined : resolve(untildify(location))
}

export function defaultStore(): string {
  return envPaths('asknown', { suffix: '' }).data
}

/** The on/off switches are kept in the store's folder, which is the one path that every host knows. */
export function switchesOf(location: string): Switches {
  return new Switches(folderOfStore(location) ?? defaultStore())
}

export function followingOf(location: string, scope: Scope): Following {
  const folder = folderOfStore(location)
  return Following.of(folder ?? defaultStore(), folder ? '' : location, scope)
}

export function followingsIn(location: string): Following[] {
  return Following.allIn(folderOfStore(location) ?? defaultStore())
}

/** Undefined for PostgreSQL or a server, where the operator schedules upkeep. */
export function diaryOf(location: string, tenant = DEFAULT_TENANT): UpkeepDiary | undefined {
  const folder = folderOfStore(location)
  return folder === undefined ? undefined : new UpkeepDiary(folder, tenant)
}
