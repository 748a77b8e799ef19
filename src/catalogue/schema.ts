import { EXPORT_DATES } from './export-dates.ts';
import { KNOWN_PARTS } from './known-parts.ts';
import { REVISIONS } from './revisions.ts';
import { LAST_TITLES } from './takeover.ts';

/** Format 1. Later formats are reached from it by `MIGRATIONS`. */
export const SCHEMA = `
CREATE TABLE generations (
  number INTEGER PRIMARY KEY,
  stamp TEXT NOT NULL,         -- random, so that files derived from another catalogue are never taken for ours
  committed_at TEXT,           -- set just after the commit, so that no reader has missed it at that time
  sizes TEXT NOT NULL          -- JSON: the number of records in each dataset
);
CREATE VIEW dated_generations AS
  SELECT number, stamp, coalesce(committed_at, strftime('%Y-%m-%dT%H:%M:%fZ', 'now')) AS time, sizes FROM generations;

CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The register of identifiers. A row is never deleted.
CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  shoulder TEXT NOT NULL,
  local_id TEXT NOT NULL,
  former_id TEXT,              -- before the library changed system
  iri TEXT NOT NULL,
  key TEXT NOT NULL UNIQUE,    -- the normalised ARK, or else the IRI
  pinned INTEGER NOT NULL DEFAULT 0,       -- 1 if its ARK does not follow from local_id
  hold TEXT,                   -- 'withdrawn' or 'erased' by command, whatever the sources say
  successor TEXT,
  copy INTEGER,                -- the copy that is shown; NULL when withdrawn
  digest TEXT,                 -- of what is shown
  shared TEXT NOT NULL DEFAULT '',         -- as in that copy
  datasets TEXT NOT NULL DEFAULT '',       -- names, with spaces between them
  past_datasets TEXT NOT NULL DEFAULT '',  -- those that it has left, whose harvesters must be told
  first_generation INTEGER NOT NULL,
  generation INTEGER NOT NULL, -- that last changed it
  UNIQUE (shoulder, local_id)
);
CREATE INDEX records_by_generation ON records (generation);
CREATE INDEX records_by_former_id ON records (shoulder, former_id) WHERE former_id IS NOT NULL;
CREATE INDEX records_by_hold ON records (shoulder, former_id) WHERE hold IS NOT NULL;

-- The rows of the tables that "ids import" has been given, so that it knows a table again.
CREATE TABLE renumberings (shoulder TEXT, old TEXT, new TEXT, PRIMARY KEY (shoulder, old, new)) WITHOUT ROWID;

-- A record as one source holds it. Sources that share a shoulder may each hold the same record.
-- A change retires the row and adds another, so that the last publish can be reverted.
CREATE TABLE copies (
  id INTEGER PRIMARY KEY,
  source TEXT NOT NULL,
  shoulder TEXT NOT NULL,
  local_id TEXT NOT NULL,
  oai_identifier TEXT,
  born INTEGER NOT NULL,       -- the publish that added this row
  retired INTEGER,             -- the publish that replaced or dropped it
  arrival INTEGER NOT NULL,    -- the publish that brought this version of the record; the latest copy is shown
  has_former_ids INTEGER NOT NULL,         -- 1 if it dates from before the library changed system
  mapping TEXT NOT NULL,       -- hash of the mapping that it last went through
  failed INTEGER NOT NULL,     -- 1 if it failed in that mapping, so that any output is an earlier version's
  source_digest TEXT NOT NULL,
  iri TEXT,                    -- as the mapping proposes it; NULL, like all output, if a script rejected the record
  digest TEXT,
  label TEXT,
  shared TEXT,                 -- the keys of its triples about other things, with spaces between them
  search TEXT,                 -- JSON: its folded text, by field
  triples BLOB,                -- the blobs are JSON, compressed with Snappy
  public_view BLOB,
  source_record BLOB NOT NULL
);
CREATE INDEX copies_by_record ON copies (local_id, shoulder, source, retired);
CREATE INDEX copies_by_mapping ON copies (source, mapping) WHERE retired IS NULL;
CREATE INDEX copies_by_birth ON copies (born);
CREATE INDEX copies_by_retirement ON copies (retired) WHERE retired IS NOT NULL;
CREATE INDEX copies_by_oai_identifier ON copies (source, oai_identifier) WHERE oai_identifier IS NOT NULL;

-- Which copies refer to which records, as a part does to its whole. The target need not exist.
CREATE TABLE referrals (
  target TEXT NOT NULL,        -- a local identifier under the copy's own shoulder
  copy INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
  PRIMARY KEY (target, copy)
) WITHOUT ROWID;
CREATE INDEX referrals_by_copy ON referrals (copy);

-- How many live records assert each shared triple, such as an authority's label.
CREATE TABLE assertions (key TEXT PRIMARY KEY, records INTEGER NOT NULL) WITHOUT ROWID;

-- The triples that recent, small generations removed and added.
CREATE TABLE patches (generation INTEGER PRIMARY KEY, weight INTEGER NOT NULL, triples BLOB NOT NULL);

-- How far each source has been read: the files that were loaded, and the time of the last harvest.
CREATE TABLE marks (source TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (source, name)) WITHOUT ROWID;
`;

/** A generation's patch has one part or more, each for a bounded number of records. */
const PATCHES_IN_PARTS = `
ALTER TABLE patches RENAME TO whole_patches;
CREATE TABLE patches (
  generation INTEGER NOT NULL,
  part INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  triples BLOB NOT NULL,
  PRIMARY KEY (generation, part)
);
INSERT INTO patches SELECT generation, 0, weight, triples FROM whole_patches;
DROP TABLE whole_patches`;

const PLAIN_NAMES = `
ALTER TABLE records RENAME COLUMN hold TO takedown;
DROP INDEX records_by_hold;
CREATE INDEX records_by_takedown ON records (shoulder, former_id) WHERE takedown IS NOT NULL;
ALTER TABLE marks RENAME TO load_state;
UPDATE state SET value = replace(value, '"look":', '"oaiDigest":') WHERE name IN ('setup', 'revertible')`;

/** The SQL that takes format n + 1 to the next. */
export const MIGRATIONS: readonly string[] = [
  // Search documents have keys for facets. They are made from the stored triples, which SQL cannot read.
  `INSERT INTO state SELECT 'isSearchStale', 'true' FROM state WHERE name = 'setup'; ${PATCHES_IN_PARTS}; ${REVISIONS};
  CREATE INDEX records_by_sets ON records (datasets, past_datasets, generation)`,
  [PLAIN_NAMES, EXPORT_DATES, KNOWN_PARTS, LAST_TITLES].join(';'),
];
