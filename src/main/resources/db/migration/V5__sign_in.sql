CREATE TABLE person (
  id      VARCHAR(64) PRIMARY KEY, -- digest of the principal
  caller  BYTEA NOT NULL,          -- JSON, with the groups last seen
  label   VARCHAR(256) NOT NULL,
  seen_at BIGINT NOT NULL
);

CREATE TABLE browser_session (
  id         VARCHAR(64) PRIMARY KEY,     -- digest of the origin and the cookie
  attempt    VARCHAR(64) NOT NULL UNIQUE, -- the sign-in that opened it, which cannot open another
  proof      VARCHAR(64) NOT NULL,        -- digest of the cookie and an operator's password
  caller     BYTEA NOT NULL,
  expires_at BIGINT NOT NULL
);

CREATE TABLE password_tally (
  id       VARCHAR(3) PRIMARY KEY, -- the start of a digest of the name that was tried
  attempts INTEGER NOT NULL,
  ends_at  BIGINT NOT NULL
);
