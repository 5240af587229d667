CREATE TABLE access_token (
  digest     VARCHAR(64) PRIMARY KEY,
  id         VARCHAR(32) NOT NULL UNIQUE,
  name       VARCHAR(160) NOT NULL, -- 80 characters, which H2 may count as two each
  prefix     VARCHAR(12) NOT NULL,
  owner      VARCHAR(64) NOT NULL,  -- a person's id, or empty for a shared token
  created_at BIGINT NOT NULL,
  expires_at BIGINT,
  revoked_at BIGINT
);
CREATE INDEX access_token_owner ON access_token (owner);

-- Issuing takes turns on this row, so that maxActive holds across replicas.
CREATE TABLE access_token_turn (id INTEGER PRIMARY KEY);
INSERT INTO access_token_turn VALUES (1);
