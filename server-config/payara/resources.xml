<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN" "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
<resources>
  <!-- The gateway commits its own transactions. -->
  <jdbc-connection-pool name="connecta" res-type="javax.sql.DataSource" datasource-classname="org.postgresql.ds.PGSimpleDataSource"
      non-transactional-connections="true" steady-pool-size="2" max-pool-size="16" max-wait-time-in-millis="3000"
      is-connection-validation-required="true" connection-validation-method="custom-validation"
      validation-classname="org.glassfish.api.jdbc.validation.PostgresConnectionValidation">
    <property name="url" value="${ENV=CONNECTA_JDBC_URL}"/>
    <property name="user" value="${ENV=CONNECTA_JDBC_USER}"/>
    <property name="password" value="${ENV=CONNECTA_JDBC_PASSWORD}"/>
    <property name="applicationName" value="connecta-payara"/>
    <property name="connectTimeout" value="3"/>
    <property name="socketTimeout" value="30"/>
    <property name="options" value="-c lock_timeout=10s -c idle_in_transaction_session_timeout=30s"/>
  </jdbc-connection-pool>
  <jdbc-resource jndi-name="jdbc/connecta" pool-name="connecta"/>
</resources>
