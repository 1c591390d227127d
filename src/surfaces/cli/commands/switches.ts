import type { Command } from 'commander'
import { examples } from '../flags/options.ts'
import { inline } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { expectStoreFolder, storeAddress, workingScope } from '../store/session.ts'
import { switchesOf } from '../store/store-folder.ts'

const DESCRIPTIONS = {
  off: "Pause agents' capture and recall in this project. Nothing is erased.",
  on: 'Let agents capture and recall in this project.',
}

const ALL = { off: 'every project', on: 'every project that was not switched off individually' }

export function addSwitches(program: Command): void {
  for (const name of ['off', 'on'] as const) {
    program
      .command(name)
      .description(DESCRIPTIONS[name])
      .option('--all', `for ${ALL[name]}`)
      .addHelpText('after', examples(name, `${name} --all`))
      .action(async ({ all }: { all?: boolean }, command: Command) => {
        const project = all ? undefined : workingScope(command, 'write').project
        if (!all && project === undefined)
          command.error('error: this is not a git repository. Give --project or --all.')
        await expectStoreFolder(command)
        const switches = switchesOf(storeAddress(command).location)
        if (project === undefined) switches.setAll(name === 'on')
        else switches.set(project, name === 'on')
        const where = project === undefined ? ALL[name] : inline(project)
        const next = all && name === 'off' ? ' To opt one in, run "asknown on" there.' : ''
        show(
          command,
          { project, on: name === 'on' },
          () => `Memory is ${name} for ${where}.${next}`,
        )
      })
  }
}
