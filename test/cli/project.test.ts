import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { texts } from '../support/store.ts'

function workspace() {
  const cli = commandLine()
  return {
    ...cli,
    repository(...path) {
      const folder = cli.folder(...path)
      cli.git(folder, 'init')
      cli.git(folder, 'commit', '--allow-empty', '-m', 'start')
      return folder
    },
    save: (cwd, text, ...flags) => cli.json(['remember', text, ...flags], { cwd }),
    found: (cwd) => texts(cli.json(['recall', 'note'], { cwd })).sort(),
  }
}

it('is the same in a subfolder, a worktree and a clone', () => {
  const { repository, save, found, git, folder, home } = workspace()
  const api = repository('api')
  git(api, 'worktree', 'add', join(home, 'tree'))
  git(home, 'clone', api, 'copy')
  save(join(home, 'tree'), 'note')
  for (const cwd of [api, folder('api', 'src'), join(home, 'copy')])
    expect(found(cwd)).toEqual(['note'])
  expect(found(home)).toEqual([])
})

it('differs between namesakes, which share only what is global', () => {
  const { repository, save, found, json } = workspace()
  const [one, two] = [repository('one', 'api'), repository('two', 'api')]
  const { id } = save(one, 'note one')
  save(one, 'note global', '--global')
  expect([found(one), found(two)]).toEqual([['note global', 'note one'], ['note global']])
  expect(json(['why', id], { cwd: two }).text).toBe('note one')
  expect(json(['forget', id, '--yes'], { cwd: two }).erased).toBe(1)
})

it('is named for the remote, however that is spelled, without its credentials', () => {
  const { repository, save, git, json } = workspace()
  const remotes = [
    'https://ann:hunter2@example.com/Acme/api.git',
    'git@example.com:acme/api',
    'ssh://git@example.com:2222/acme/api/',
  ]
  for (const [n, remote] of remotes.entries()) {
    const folder = repository(`r${n}`)
    git(folder, 'remote', 'add', 'origin', remote)
    expect(json(['why', save(folder, `note ${n}`).id]).scope.project).toBe('example.com/acme/api')
  }
})

it('survives a move and a new remote', () => {
  const { repository, save, found, git, home } = workspace()
  const api = repository('api')
  save(api, 'note')
  git(api, 'remote', 'add', 'origin', 'https://example.com/acme/api')
  renameSync(api, join(home, 'moved'))
  expect(found(join(home, 'moved'))).toEqual(['note'])
})

it('is never widened to global because git is missing', () => {
  const { repository, run, folder } = workspace()
  const result = run(['remember', 'note'], {
    cwd: repository('api'),
    env: { PATH: folder('empty') },
  })
  expect(result).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--project or --global'),
  })
})
