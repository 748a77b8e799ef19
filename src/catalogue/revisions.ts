// What each publish altered, whether or not that made a generation. Mirrors go by it. It is kept by triggers, so that
// no way of changing the catalogue can forget it.

/** A mirror that is further behind than this many publishes fetches everything. */
const KEPT_COMMITS = 100_000;
const THIS_PUBLISH = "1 + coalesce((SELECT value FROM state WHERE name = 'publishes'), 0)";

export const REVISIONS = `
-- Where each publish left the catalogue. After a restore, one of the same number has another stamp.
CREATE TABLE commits (
  publish INTEGER PRIMARY KEY,
  stamp TEXT NOT NULL,
  generation INTEGER NOT NULL,
  last_record INTEGER NOT NULL -- those after it are new, so that adding a record needs no revision
);
CREATE TRIGGER note_commit AFTER INSERT ON state WHEN new.name = 'publishes' BEGIN
  INSERT INTO commits VALUES (new.value, lower(hex(randomblob(8))),
    (SELECT coalesce(max(number), 0) FROM generations), (SELECT coalesce(max(id), 0) FROM records));
  DELETE FROM commits WHERE publish <= new.value - ${KEPT_COMMITS};
END;

-- The publish that last altered a row of the register, or the copy that it shows.
CREATE TABLE revisions (record INTEGER PRIMARY KEY, publish INTEGER NOT NULL);
CREATE INDEX revisions_by_publish ON revisions (publish);
CREATE TRIGGER revise_record AFTER UPDATE ON records BEGIN
  INSERT OR REPLACE INTO revisions VALUES (new.id, ${THIS_PUBLISH});
END;
CREATE TRIGGER revise_copy AFTER UPDATE OF source, has_former_ids, label, search, triples, public_view ON copies BEGIN
  INSERT OR REPLACE INTO revisions SELECT id, ${THIS_PUBLISH} FROM records
  WHERE shoulder = new.shoulder AND local_id = new.local_id AND copy = new.id;
END;

-- The register alone would not tell, if the record is reinstated before a mirror has asked.
CREATE TRIGGER note_erasure AFTER UPDATE OF hold ON records WHEN new.hold = 'erased' BEGIN
  INSERT OR REPLACE INTO state VALUES ('erasedIn', ${THIS_PUBLISH});
END`;
