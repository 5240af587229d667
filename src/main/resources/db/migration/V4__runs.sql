CREATE TABLE paused_run (
  id         VARCHAR(64) PRIMARY KEY, -- digest of the run, its subject and its pool
  version    BIGINT NOT NULL,
  header     BYTEA NOT NULL,
  journal    BYTEA,                   -- until the run ends or expires
  expires_at BIGINT NOT NULL,
  keep_until BIGINT NOT NULL
);
CREATE INDEX paused_run_expiry ON paused_run (expires_at);
