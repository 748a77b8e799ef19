// What the package exports. docs/library.md describes it.
export { type CompileOptions, compileFix } from './api/compile-fix.ts';
export type { MarcjsRecord } from './api/marcjs.ts';
export { type ReadRecordsOptions, readRecords } from './api/read-records.ts';
export type { SkippedRecord } from './api/reporting.ts';
export { type ToQuadsOptions, toQuads } from './api/to-quads.ts';
export type { FixDefinition } from './fix/definition.ts';
export { UserError } from './support/errors.ts';
export type { DataRecord, MarcField, Value } from './support/record.ts';
