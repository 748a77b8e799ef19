/** The publish that last altered each row of the register, whether or not that made a generation. Mirrors go by it. */
export const REVISIONS = `
CREATE TABLE revisions (record INTEGER PRIMARY KEY, publish INTEGER NOT NULL);
CREATE INDEX revisions_by_publish ON revisions (publish);
CREATE TRIGGER revise AFTER UPDATE ON records BEGIN
  INSERT OR REPLACE INTO revisions VALUES (new.id, 1 + coalesce((SELECT value FROM state WHERE name = 'publishes'), 0));
END`;
