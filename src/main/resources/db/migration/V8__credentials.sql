CREATE TABLE credential (
  id        VARCHAR PRIMARY KEY,  -- form, connector and owner, to which the sealed value is bound
  owner     VARCHAR(64) NOT NULL, -- 'shared', or the digest of a principal
  revision  VARCHAR(32) NOT NULL, -- changes with the credential or grant; empty while there is none
  stamp     VARCHAR(32) NOT NULL, -- changes with every write
  sealed    BYTEA NOT NULL        -- JSON
);
CREATE INDEX credential_owner ON credential (owner);
