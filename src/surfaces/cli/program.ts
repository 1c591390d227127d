import { Command, Option } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { unique } from '../../model/collections.ts'
import { ADMITS } from '../../model/extraction/admission.ts'
import { printable } from '../../model/text/printable.ts'
import { addActors } from './commands/actors.ts'
import { addRevalidate, addStale } from './commands/anchors.ts'
import { addAudit } from './commands/audit.ts'
import { addBackup, addRestore } from './commands/backup.ts'
import { addBrief } from './commands/brief.ts'
import { addCapture, addReprocess } from './commands/capture.ts'
import { addCensus } from './commands/census.ts'
import { addConnect, addDisconnect } from './commands/connect.ts'
import { addCopy } from './commands/copy.ts'
import { addDoctor } from './commands/doctor.ts'
import { addExport } from './commands/export.ts'
import { addFact, addHistory } from './commands/fact.ts'
import { addForget } from './commands/forget.ts'
import { addGet } from './commands/get.ts'
import { addHolds } from './commands/holds.ts'
import { addHook } from './commands/hook.ts'
import { addImport } from './commands/import.ts'
import { addInit } from './commands/init.ts'
import { addKeys } from './commands/keys.ts'
import { addFeedback, addLearning } from './commands/learning.ts'
import { addList } from './commands/list.ts'
import { addMcp } from './commands/mcp.ts'
import { addMigrate } from './commands/migrate.ts'
import { addModels } from './commands/models.ts'
import { addMove } from './commands/move.ts'
import { addPages } from './commands/pages.ts'
import { addPatterns } from './commands/patterns.ts'
import { addPerson } from './commands/person.ts'
import { addPolicy } from './commands/policy.ts'
import { addPosture } from './commands/posture.ts'
import { addEpisodes, addProcedures } from './commands/procedures.ts'
import { addRecall } from './commands/recall.ts'
import { addReindex } from './commands/reindex.ts'
import { addRelate, addRelated } from './commands/relations.ts'
import { addRemember } from './commands/remember.ts'
import { addRetention } from './commands/retention.ts'
import { addReview } from './commands/review.ts'
import { addConfirm, addCorrect, addRetract } from './commands/revise.ts'
import { addRotate } from './commands/rotate.ts'
import { addScrub } from './commands/scrub.ts'
import { addServe } from './commands/serve.ts'
import { addShare } from './commands/share.ts'
import { addStatus } from './commands/status.ts'
import { addSwitches } from './commands/switches.ts'
import { addTokens } from './commands/tokens.ts'
import { addDemo, addUi } from './commands/ui.ts'
import { addUnblock } from './commands/unblock.ts'
import { addUpkeep } from './commands/upkeep.ts'
import { addPersona, addProfile, addTopics } from './commands/views.ts'
import { addWhy } from './commands/why.ts'
import { examples, oneOf, single, wholeNumber } from './flags/options.ts'
import { expandIds } from './flags/short-ids.ts'
import { followHere, removeErasedFiles } from './project/follow.ts'
import { expectOwner } from './store/session.ts'

/** By the heading under which the help lists them. */
const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  'Every day:': [
    addInit,
    addStatus,
    addRemember,
    addRecall,
    addBrief,
    addList,
    addWhy,
    addStale,
    addRevalidate,
    addReview,
    addRetract,
    addShare,
    addForget,
    addUi,
  ],
  'Change memories:': [
    addGet,
    addCorrect,
    addMove,
    addConfirm,
    addRelate,
    addRelated,
    addFeedback,
    addLearning,
  ],
  'Conversations, facts and views:': [
    addCapture,
    addReprocess,
    addFact,
    addHistory,
    addKeys,
    addProfile,
    addPersona,
    addTopics,
    addPages,
    addEpisodes,
    addProcedures,
  ],
  'Hosts and models:': [
    addConnect,
    addDisconnect,
    addSwitches,
    addDoctor,
    addModels,
    addMcp,
    addHook,
  ],
  'Import, export and back up:': [addImport, addExport, addBackup, addRestore, addCopy],
  'Govern and audit:': [
    addActors,
    addPolicy,
    addPatterns,
    addPerson,
    addRetention,
    addHolds,
    addUnblock,
    addAudit,
    addPosture,
    addCensus,
  ],
  'Run a store:': [
    addServe,
    addTokens,
    addUpkeep,
    addScrub,
    addRotate,
    addReindex,
    addMigrate,
    addDemo,
  ],
}

/** The first list imports the project's latest changes before reading. The second may erase a memory that has a shared file. */
const FOLLOW_FIRST = ['status', 'recall', 'brief', 'list', 'stale']
const ERASING = ['forget', 'person', 'retention']

/** These commands bypass the gate's role check, so agents are refused before they run. */
const UNGATED = [
  'backup',
  'restore',
  'copy',
  'migrate',
  'scrub',
  'rotate',
  'models',
  'ui',
  'serve',
  'on',
  'off',
  'init',
]

/** A usage error quotes the argument, which may be a URL with a password. */
const USER_AND_PASSWORD = /:\/\/.*@/g

export function createProgram(): Command {
  const program = new Command('asknown')
    .description('Memory for AI agents that you can question later.')
    .version(manifest.version, '--version')
    .addOption(
      new Option(
        '--store <location>',
        "a folder, a postgres:// URL or a server's URL (default: the platform's data folder)",
      ).env('ASKNOWN_STORE'),
    )
    .addOption(
      new Option(
        '--token <token>',
        'the token for a server; prefer the variable, which stays out of process lists',
      ).env('ASKNOWN_TOKEN'),
    )
    .addOption(
      new Option('--audit <location>', 'the audit log, if it is stored separately').env(
        'ASKNOWN_AUDIT',
      ),
    )
    .addOption(
      new Option('--schema <name>', 'the PostgreSQL schema (default: asknown)').env(
        'ASKNOWN_SCHEMA',
      ),
    )
    .addOption(
      new Option('--connections <count>', 'the most connections to PostgreSQL (default: 20)')
        .env('ASKNOWN_CONNECTIONS')
        .argParser(wholeNumber),
    )
    .addOption(
      new Option(
        '--models <choice>',
        'local, multilingual, off or a JSON file (default: what "models install" chose, or off)',
      ).env('ASKNOWN_MODELS'),
    )
    .option(
      '--admit <claims>',
      `which extracted claims need no review: ${ADMITS.join(', ')} (default: own)`,
      oneOf(ADMITS),
    )
    .option('--no-migrate', 'refuse a store that needs migrating')
    .option(
      '--actor <name>',
      "the caller's name, recorded as the author and in the audit log; to filter by author, use --by (default: cli, mcp, or the coding agent that runs the command)",
    )
    .option('--owner', "act as an owner, even in a coding agent's shell")
    .option('--purpose <label>', 'what the call is for, which access rules can require')
    .option('--tenant <name>', 'the tenant (default: default)', single)
    .option('--user <name>', 'the user of the scope', single)
    .option(
      '--project <name>',
      'the project of the scope (default: to save or search, the git repository here; otherwise none); recall takes several',
      (project: string) => {
        program.setOptionValue(
          'projects',
          unique([...(program.getOptionValue('projects') ?? []), project]),
        )
        return project
      },
    )
    .addOption(new Option('--global', 'use no project').conflicts('project'))
    .option('--agent <name>', 'the agent of the scope', single)
    .option('--session <name>', 'the session of the scope', single)
    .option('--json', "print the library's result as JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (message, write) =>
        write(printable(message).replace(USER_AND_PASSWORD, '://…@')),
    })
    .showHelpAfterError('Add --help for usage and examples.')
    .exitOverride()
    .addHelpText(
      'after',
      examples(
        'init',
        'remember "We deploy on Fridays, after the smoke tests"',
        'recall "when do we deploy?"',
      ),
    )
  program.hook('preAction', expectOneProject)
  for (const [heading, adds] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading)
    for (const add of adds) add(program)
  }
  const among = (names: readonly string[]): Command[] =>
    program.commands.filter((one) => names.includes(one.name()))
  program.hook('preAction', (_, command) => expandIds(command))
  for (const command of among(UNGATED)) command.hook('preAction', expectOwner)
  for (const command of among(FOLLOW_FIRST)) command.hook('preAction', followHere)
  for (const command of among(ERASING))
    command.hook('postAction', (_, own) => removeErasedFiles(own))
  return program
}

/** Keeping only the last `--project` would silently leave a project out. */
function expectOneProject(program: Command, command: Command): void {
  const { projects = [] } = program.opts<{ projects?: string[] }>()
  if (projects.length > 1 && command.name() !== 'recall')
    command.error('error: --project takes one value. Run the command once for each.')
}
