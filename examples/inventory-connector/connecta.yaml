auth:
  bearer:
    - { subject: agent, token: "${AGENT_TOKEN}" }

connectors:
  # The id is also the name of the bean.
  inventory:
    type: java
    description: Stock levels in the warehouse
