CREATE TABLE stored_catalog (
  id        VARCHAR(64) PRIMARY KEY, -- digest of connector and owner
  revision  VARCHAR(64) NOT NULL,    -- digest of the settings and credential that it was listed with
  loaded_at BIGINT NOT NULL,
  tools     BYTEA NOT NULL           -- gzipped JSON
);
