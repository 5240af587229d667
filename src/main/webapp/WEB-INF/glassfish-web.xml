<?xml version="1.0" encoding="UTF-8"?>
<glassfish-web-app>
  <context-root>${ENV=CONNECTA_CONTEXT_PATH:/}</context-root>
  <!-- Payara has its own EclipseLink, Jackson annotations, Nimbus and OpenTelemetry. Ours come first. -->
  <class-loader delegate="false"/>
</glassfish-web-app>
