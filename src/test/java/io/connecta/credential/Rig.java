package io.connecta.credential;

import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.catalog.Mounts;
import io.connecta.catalog.Scope;
import io.connecta.connector.Caller;
import io.connecta.connector.Context;
import io.connecta.testing.Callers;
import io.connecta.testing.ProtectedMcp;
import io.connecta.testing.Reply;
import io.connecta.testing.ScriptedAuthority;
import io.connecta.testing.TestClock;
import io.connecta.testing.TestDatabase;
import io.connecta.testing.TestGateway;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Gateways on one database, with a connector {@code crm} in front of a protected server. */
final class Rig implements AutoCloseable {
  static final String KEY = key(1);
  static final Caller ANN = Callers.operator("ann");
  static final Caller BEN = Callers.operator("ben");

  /** A stale catalog would refresh behind a test's back, with the very token that it watches. */
  private static final String LASTING_CATALOGS = "discovery: { catalogTtlSeconds: 1000000 }\n";

  final ScriptedAuthority authority = new ScriptedAuthority();
  final ProtectedMcp mcp = new ProtectedMcp(authority);
  final TestDatabase database = new TestDatabase();
  final TestClock clock = new TestClock();
  private final List<TestGateway> gateways = new ArrayList<>();

  static String key(int filler) {
    byte[] bytes = new byte[32];
    Arrays.fill(bytes, (byte) filler);
    return Base64.getEncoder().encodeToString(bytes);
  }

  static String vault(String key) {
    return "credentials: { encryptionKey: '" + key + "' }\n";
  }

  String crm(String settings) {
    return "connectors: { crm: { type: mcp, url: '" + mcp.url() + "', " + settings + " } }\n";
  }

  TestGateway oauth() {
    return start(vault(KEY) + crm("auth: { type: oauth }"));
  }

  /** A further replica, or a restart. */
  TestGateway start(String yaml) {
    TestGateway gateway =
        TestGateway.with(TestGateway.AUTH + LASTING_CATALOGS + yaml)
            .sharing(database, clock)
            .start();
    gateways.add(gateway);
    gateway.get(Mounts.class); // which registers the connectors
    return gateway;
  }

  static Context context(TestGateway gateway, Caller caller) {
    Scope scope = gateway.scope(caller);
    return scope.context(scope.mount("crm"), gateway.deadline());
  }

  static Consent consent(TestGateway gateway) {
    return gateway.get(Credentials.class).oauth("crm").consent();
  }

  static SlotKeeper slot(TestGateway gateway) {
    return gateway.get(Credentials.class).slot("crm");
  }

  static JsonNode described(TestGateway gateway) {
    return gateway.get(Credentials.class).describe("crm", true, context(gateway, ANN));
  }

  static Reply authorize(TestGateway gateway, Caller caller, boolean force) {
    return gateway
        .as(caller, null)
        .tool("authorize_connector", "{'connector':'crm','force':" + force + "}");
  }

  static String ticket(TestGateway gateway, Caller caller) {
    return query(
            URI.create(
                authorize(gateway, caller, false).value().path("authorizationUrl").stringValue()))
        .get("ticket");
  }

  static URI consentPage(TestGateway gateway, Caller caller) {
    return consent(gateway).consentPage(ticket(gateway, caller), context(gateway, caller));
  }

  /** Consents, and gives the parameters that the browser comes back with. */
  static Map<String, String> callback(TestGateway gateway, Caller caller) {
    return query(ScriptedAuthority.consentAt(consentPage(gateway, caller)));
  }

  static Consent.Ending finish(TestGateway gateway, Caller caller, Map<String, String> callback) {
    return consent(gateway)
        .finish(
            callback.get("state"),
            callback.get("code"),
            callback.get("iss"),
            context(gateway, caller));
  }

  static void connect(TestGateway gateway, Caller caller) {
    assertThat(finish(gateway, caller, callback(gateway, caller)))
        .isEqualTo(Consent.Ending.CONNECTED);
  }

  static Reply whoami(TestGateway gateway, Caller caller) {
    return gateway.as(caller, null).call("crm.whoami", "{}");
  }

  static String account(TestGateway gateway, Caller caller) {
    return whoami(gateway, caller).value().path("account").asString();
  }

  static Map<String, String> query(URI url) {
    return ScriptedAuthority.form(url.getRawQuery());
  }

  @Override
  public void close() {
    gateways.forEach(TestGateway::close);
    database.close();
    mcp.close();
    authority.close();
  }
}
