import './commonjs.ts'

export type { Address } from './core/address.ts'
export { type Archive, type ArchiveOptions, archiveAudit } from './core/backup/archive.ts'
export { type BackupOptions, type BackupReport, backup } from './core/backup/backup.ts'
export { type CopiedTenant, type CopyOptions, copy } from './core/backup/copy.ts'
export { migrate } from './core/backup/migrate.ts'
export {
  type Restored,
  type RestoredTenant,
  type RestoreOptions,
  restore,
} from './core/backup/restore.ts'
export {
  type RotateOptions,
  type RotateSecretOptions,
  rotateSecret,
  rotateSigningKey,
} from './core/backup/rotate.ts'
export { type ScrubOptions, scrub } from './core/backup/scrub-store.ts'
export type {
  EmbedCall,
  Embedder,
  ExtractCall,
  Extractor,
  LanguageModel,
  MeteredCall,
  ModelCall,
  Prompt,
  Reranker,
} from './core/models/model.ts'
export type { Store, WorkOptions } from './core/store.ts'
export type { WorkReport } from './core/work/worker.ts'
export { type ImportFilesOptions, importFiles } from './integrations/import/import-files.ts'
export type { ImportProgress } from './integrations/import/import-paths.ts'
export type { ImportReport } from './integrations/import/report.ts'
export { type InstallOptions, installModels } from './integrations/models/install.ts'
export type { ModelOptions } from './integrations/models/options.ts'
export { type OpenOptions, open } from './integrations/open.ts'
export {
  type AuditExportVerdict,
  type VerifyAuditExportOptions,
  verifyAuditExport,
} from './model/audit/export.ts'
export { type ScrubStatement, verifyReceipt } from './model/audit/receipt.ts'
export { AsknownError } from './model/errors.ts'
export type { Admit } from './model/extraction/admission.ts'
export type { ExtractedClaim, KnownFact, KnownKey, Turn } from './model/extraction/extractor.ts'
export type * from './types.ts'
