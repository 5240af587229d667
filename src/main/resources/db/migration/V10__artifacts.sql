CREATE TABLE artifact (
  id        VARCHAR(64) PRIMARY KEY,
  title_key VARCHAR(640) NOT NULL, -- the title in lower case, for search
  archived  BOOLEAN NOT NULL,
  wakes_at  BIGINT,                -- when the timer may next start its refresh
  head      BYTEA NOT NULL         -- JSON: the latest version of each part, without bodies
);
CREATE INDEX artifact_listing ON artifact (archived, id);
CREATE INDEX artifact_waking ON artifact (wakes_at);

CREATE TABLE artifact_version (
  id    VARCHAR(160) PRIMARY KEY, -- artifact, part and number, with slashes between
  entry BYTEA NOT NULL,           -- JSON: who, when and how
  body  BYTEA NOT NULL            -- JSON
);

CREATE TABLE artifact_run (
  id    VARCHAR(80) PRIMARY KEY, -- artifact, a slash, and the run's number
  entry BYTEA NOT NULL           -- JSON
);
