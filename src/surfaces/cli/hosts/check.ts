import type { Command } from 'commander'
import type { Check } from '../../../core/upkeep/doctor.ts'
import { checkHosts } from '../../../integrations/hosts/checks/check-hosts.ts'
import { thisInstallation } from '../../../integrations/hosts/connection/installation.ts'
import { projectRoot } from '../../../integrations/hosts/hosts.ts'
import { storeAddress } from '../store/session.ts'
import { carriedFlags } from './carried-flags.ts'

export function checkConnections(command: Command): Promise<Check[]> {
  return checkHosts({
    root: projectRoot(process.cwd()),
    installation: thisInstallation(),
    flags: [{ name: '--store', value: storeAddress(command).location }, ...carriedFlags(command)],
  })
}
