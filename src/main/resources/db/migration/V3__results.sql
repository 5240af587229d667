CREATE TABLE stash_entry (
  id          VARCHAR(32) PRIMARY KEY,
  subject     VARCHAR NOT NULL,
  connector   VARCHAR NOT NULL,
  tool        VARCHAR NOT NULL,
  is_read     BOOLEAN NOT NULL,
  cap         INTEGER NOT NULL, -- the inline cap of the call, and so the largest page
  total_bytes INTEGER NOT NULL,
  expires_at  BIGINT NOT NULL
);

CREATE TABLE stash_chunk (
  id    VARCHAR(48) PRIMARY KEY, -- entry, a slash, and the chunk's number
  entry VARCHAR(32) NOT NULL REFERENCES stash_entry ON DELETE CASCADE,
  bytes BYTEA NOT NULL
);
CREATE INDEX stash_chunk_entry ON stash_chunk (entry);

-- One row, locked by whoever checks that there is room.
CREATE TABLE stash_door (id INTEGER PRIMARY KEY, entries BIGINT NOT NULL, bytes BIGINT NOT NULL);
INSERT INTO stash_door VALUES (1, 0, 0);
