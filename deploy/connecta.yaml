# Every replica reads this same file. Its secrets come from the environment.
publicUrl: "${PUBLIC_URL}"
auth:
  bearer: [{ subject: agent, token: "${AGENT_TOKEN}" }]
  operators: [{ subject: admin, password: "${ADMIN_PASSWORD}" }]
  accessTokens: {}
credentials:
  encryptionKey: "${VAULT_KEY}"
connectors:
  sample: { type: sample }
