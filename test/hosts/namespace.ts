import { spawn } from 'node:child_process'

const RAISE_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up'
const WITH_LOOPBACK = ['sh', '-c', `${RAISE_LOOPBACK} && exec "$@"`, 'sh']

/** Starts a command in a network namespace that has only loopback. */
export function spawnOffline(command, options) {
  const [uid, gid] = [process.getuid(), process.getgid()]
  if (uid === 0) return spawn('unshare', ['--net', ...WITH_LOOPBACK, ...command], options)

  // Any other user has to be root in a user namespace to set up the network. A second one gives
  // the user's own id back, since Codex would otherwise claim the real root's folder of sockets.
  const asUser = ['unshare', `--map-user=${uid}`, `--map-group=${gid}`, ...command]
  return spawn('unshare', ['--net', '--map-root-user', ...WITH_LOOPBACK, ...asUser], options)
}
