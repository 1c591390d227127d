import { join, resolve } from 'node:path'
import untildify from 'untildify'
import { cacheFolder } from '../machine/cache.ts'

/** Where downloaded models are kept, and the runtime if the application has none. */
export function modelsFolder(given?: string): string {
  return resolve(untildify(given ?? cacheFolder('models')))
}

/** `owner/model` is a name on the hub. Anything else is a folder, such as `./models/mine`. */
export function isHubName(model: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(model)
}

export function folderOf(model: string, home: string): string {
  return isHubName(model) ? join(home, model.replace('/', '--')) : resolve(untildify(model))
}
