CREATE TABLE vault_key (
  id     INTEGER PRIMARY KEY,
  sealed BYTEA NOT NULL -- a data key, sealed by credentials.encryptionKey
);
