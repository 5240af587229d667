# An api connector for Keycloak's admin API. The client needs a service account that has the
# realm-management roles view-users and manage-users.
auth:
  bearer:
    - { subject: agent, token: "${AGENT_TOKEN}" }

connectors:
  directory:
    type: api
    description: The company's user accounts, in Keycloak
    baseUrl: "${KEYCLOAK_URL}/admin/realms/${KEYCLOAK_REALM}"
    auth:
      type: client_credentials
      tokenUrl: "${KEYCLOAK_URL}/realms/${KEYCLOAK_REALM}/protocol/openid-connect/token"
      clientId: connecta
      clientSecret: "${KEYCLOAK_SECRET}"
    tools:
      list_users:
        description: List or search user accounts.
        readOnly: true
        request: GET /users?briefRepresentation=true
        input:
          properties:
            search: { type: string, description: "The start of a user name, name or email." }
            first: { type: integer, minimum: 0, description: How many to skip. }
            max: { type: integer, minimum: 1, maximum: 100, description: How many to return. }
        result: "{ users: [].{ id: id, username: username, email: email, enabled: enabled } }"
      get_user:
        description: Get one user account by its id.
        readOnly: true
        request: GET /users/{id}
        input: &user
          properties: { id: { type: string, description: "The id, from list_users." } }
          required: [id]
      create_user:
        description: Create a user account. The answer's location ends in its id.
        readOnly: false
        request: POST /users
        input:
          properties: { username: { type: string }, email: { type: string }, enabled: { type: boolean } }
          required: [username]
      delete_user:
        description: Delete a user account for good.
        readOnly: false
        request: DELETE /users/{id}
        input: *user
