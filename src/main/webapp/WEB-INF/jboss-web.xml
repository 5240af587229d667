<?xml version="1.0" encoding="UTF-8"?>
<jboss-web>
  <context-root>${env.CONNECTA_CONTEXT_PATH:/}</context-root>
</jboss-web>
