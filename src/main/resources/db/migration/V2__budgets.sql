CREATE TABLE budget_bucket (
  id         VARCHAR(64) PRIMARY KEY, -- digest of connector and partition
  calls      BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);

CREATE TABLE budget_charge (
  id         VARCHAR(96) PRIMARY KEY, -- bucket, a slash, and the call's number
  charged_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX budget_charge_expiry ON budget_charge (expires_at);
