import type { Command } from 'commander'
import { mentions } from '../../../integrations/hosts/config/config-file.ts'
import { preview } from '../../../integrations/hosts/connection/change.ts'
import { disconnecting } from '../../../integrations/hosts/connection/edits.ts'
import type { Host, HostFiles, HostName } from '../../../integrations/hosts/hosts.ts'
import { isChange } from './proposal.ts'

export interface HostTarget {
  host: Host
  files: HostFiles
}

/** The named hosts, or all if none is named, each with the files to work on. */
export function targetsOf(
  hosts: readonly Host[],
  names: readonly HostName[],
  command: Command,
): HostTarget[] {
  const { local } = command.opts()
  return hosts.flatMap((host) => {
    const isNamed = names.includes(host.name)
    const files = local ? host.project : (host.user ?? host.project)
    if (isNamed && !files) {
      command.error(`error: ${host.name} has no file for a project. Leave out --local.`)
    }
    return files && (isNamed || names.length === 0) ? [{ host, files }] : []
  })
}

/** The host's user and project files that contain our MCP server or hooks. */
export function connectionsOf(host: Host): HostFiles[] {
  return [host.user, host.project].flatMap((files) =>
    files && disconnecting(host, files).map(preview).some(isChange) ? files : [],
  )
}

export function hasPlugin(files: HostFiles | undefined): boolean {
  return files?.hooks?.some((file) => mentions(file, '"asknown@')) ?? false
}
