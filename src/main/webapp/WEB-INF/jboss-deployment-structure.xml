<?xml version="1.0" encoding="UTF-8"?>
<jboss-deployment-structure>
  <deployment>
    <!-- These would put WildFly's copy of a library before ours, or publish a route of their own. -->
    <exclude-subsystems>
      <subsystem name="microprofile-openapi-smallrye"/>
      <subsystem name="microprofile-telemetry"/>
      <subsystem name="opentelemetry"/>
    </exclude-subsystems>
    <exclusions>
      <module name="com.fasterxml.jackson.core.jackson-annotations"/>
      <module name="org.jboss.resteasy.resteasy-jackson2-provider"/>
    </exclusions>
    <dependencies>
      <!-- For HttpClient's socket options. -->
      <module name="jdk.net"/>
    </dependencies>
  </deployment>
</jboss-deployment-structure>
