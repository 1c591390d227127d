/**
 * Waits for `work`, and aborts it on a timeout or when `outer` is aborted. It then rejects even if `work` ignores its
 * signal. The timer keeps the process alive, unless `isAwaited` is false.
 */
export async function within<T>(
  milliseconds: number,
  work: (signal: AbortSignal) => Promise<T>,
  { outer, isAwaited = true }: { outer?: AbortSignal | undefined; isAwaited?: boolean } = {},
): Promise<T> {
  outer?.throwIfAborted()
  const controller = new AbortController()
  const { signal } = controller
  const timeUp = new DOMException(
    `no answer within the timeout of ${milliseconds} ms`,
    'TimeoutError',
  )
  const timer = setTimeout(() => controller.abort(timeUp), Math.min(milliseconds, 2 ** 31 - 1))
  if (!isAwaited) timer.unref()
  const pass = (): void => controller.abort(outer?.reason)
  outer?.addEventListener('abort', pass)
  try {
    return await new Promise<T>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason))
      work(signal).then(resolve, reject)
    })
  } finally {
    clearTimeout(timer)
    outer?.removeEventListener('abort', pass)
  }
}

export function isTimeUp(error: unknown): error is DOMException {
  return error instanceof DOMException && error.name === 'TimeoutError'
}
