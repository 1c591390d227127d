import { execFileSync, spawnSync } from 'node:child_process'
import { chownSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, inject, it, vi } from 'vitest'
import { open } from '../../src/index.ts'
import { ownServer } from '../support/own-server.ts'
import { PASSWORD, sql } from '../support/postgres-server.ts'
import { openStore, postgresAddress, scratchFolder, texts } from '../support/store.ts'

const server = ownServer()

describe('a role that may have few connections', () => {
  async function manyAtOnce(role, limit, options) {
    await sql(
      server.admin,
      `create role ${role} login password '${PASSWORD}' connection limit ${limit}; grant create on database app to ${role}`,
    )
    const { owner } = await openStore({
      location: server.urlFor(role),
      schema: role,
      secret: 'secret',
      ...options,
    })
    const tenants = Array.from({ length: 40 }, (_, at) => `tenant${at}`)
    const found = tenants.map(async (tenant) => {
      await owner({ tenant }).remember(`note of ${tenant}`)
      return texts(await owner({ tenant }).recall('note'))
    })
    expect(await Promise.all(found)).toEqual(tenants.map((tenant) => [`note of ${tenant}`]))
    return (await sql(server.admin, `select from pg_stat_activity where usename = '${role}'`))
      .length
  }

  it('has its calls wait, and not fail', async () => {
    expect(await manyAtOnce('limited', 6)).toBeLessThanOrEqual(6)
  })

  it('gets no more than the store is told to open, also with the log at the same URL', async () => {
    expect(
      await manyAtOnce('sized', -1, { connections: 3, audit: server.urlFor('sized') }),
    ).toBeLessThanOrEqual(3)
  })
})

describe('TLS with a private authority', () => {
  const inData = (name) => join(server.data, name)

  beforeAll(async () => {
    if (inject('missing').includes('initdb')) return
    const make = (name, ...more) =>
      execFileSync(
        'openssl',
        [
          'req',
          '-x509',
          '-newkey',
          'rsa:2048',
          '-nodes',
          '-subj',
          `/CN=${name}`,
          '-keyout',
          `${name}.key`,
          '-out',
          `${name}.crt`,
          ...more,
        ],
        { cwd: server.data, stdio: 'pipe' },
      )
    make('own')
    make('other')
    make(
      'server',
      '-CA',
      'own.crt',
      '-CAkey',
      'own.key',
      '-addext',
      'subjectAltName=DNS:localhost',
      '-addext',
      'basicConstraints=CA:false',
    )
    const { uid, gid } = statSync(server.data)
    chownSync(inData('server.key'), uid, gid)
  })

  const CASES = ['127.0.0.1', 'localhost'].flatMap((host) =>
    ['', 'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'].flatMap((mode) =>
      ['', 'own.crt', 'other.crt', 'absent.crt', 'system'].map((root) => ({ host, mode, root })),
    ),
  )

  function urlFor({ host, mode, root }) {
    const query = [
      mode && `sslmode=${mode}`,
      root && `sslrootcert=${root === 'system' ? root : inData(root)}`,
    ]
    return `${server.url.replace('127.0.0.1', host)}?${query.filter(Boolean).join('&')}`
  }

  function byPsql(url, HOME) {
    const query = 'select ssl from pg_stat_ssl where pid = pg_backend_pid()'
    const { stdout } = spawnSync('psql', ['-XAtc', query, url], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME },
    })
    return { 't\n': 'encrypted', 'f\n': 'plain' }[stdout] ?? 'refused'
  }

  let opened = 0
  async function byAsknown(url, address) {
    const name = `case${opened++}`
    const store = await open({ ...address, location: `${url}&application_name=${name}` }).catch(
      () => null,
    )
    if (!store) return 'refused'
    const query = `select ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = '${name}'`
    const [{ ssl }] = await sql(server.admin, query).finally(() => store.close())
    return ssl ? 'encrypted' : 'plain'
  }

  it.each(['off', 'on'])(
    'connects as psql does, or refuses, when the server has it %s',
    async (setting) => {
      await sql(server.admin, `alter system set ssl = ${setting}`)
      await sql(server.admin, 'select pg_reload_conf()')
      await vi.waitFor(
        async () => expect(await sql(server.admin, 'show ssl')).toEqual([{ ssl: setting }]),
        10_000,
      )
      const [home, address] = [scratchFolder(), postgresAddress(server.url)]

      const differences = []
      for (const one of CASES) {
        const [theirs, ours] = [byPsql(urlFor(one), home), await byAsknown(urlFor(one), address)]
        if (theirs !== ours) differences.push({ ...one, theirs, ours })
      }
      // psql goes on without the check that was asked for: when the file is missing, and in the clear when it fails.
      const isStricter = ({ ours, root, theirs }) =>
        ours === 'refused' &&
        (root === 'absent.crt' || (root === 'other.crt' && theirs === 'plain'))
      expect(differences.filter((one) => !isStricter(one))).toEqual([])
      const strictest = urlFor({ host: 'localhost', mode: 'verify-full', root: 'own.crt' })
      expect(await byAsknown(strictest, address)).toBe(setting === 'on' ? 'encrypted' : 'refused')
    },
  )
})
