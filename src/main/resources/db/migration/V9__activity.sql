CREATE TABLE activity_block (
  id             BIGINT PRIMARY KEY,
  first_at       BIGINT NOT NULL,
  last_at        BIGINT NOT NULL,
  server_version VARCHAR NOT NULL,
  deployment_id  VARCHAR,
  events         BYTEA NOT NULL -- laid out by io.connecta.activity.Block
);
CREATE INDEX activity_block_time ON activity_block (last_at, first_at, id);
