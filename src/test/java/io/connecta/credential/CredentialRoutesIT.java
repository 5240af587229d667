package io.connecta.credential;

import static io.connecta.testing.ScriptedAuthority.MARK;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.json.Json;
import io.connecta.testing.Agent;
import io.connecta.testing.ProtectedMcp;
import io.connecta.testing.ScriptedAuthority;
import io.connecta.testing.ServedGateway;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The routes that manage credentials, on a deployment like the starter: local operators and no
 * {@code publicUrl}.
 */
class CredentialRoutesIT {
  private static final String KEY = MARK + "key-1234";
  private static final ScriptedAuthority AUTHORITY = new ScriptedAuthority();
  private static final ProtectedMcp PASTED = new ProtectedMcp(AUTHORITY);
  private static final ProtectedMcp KEYED = new ProtectedMcp(AUTHORITY);

  private static ServedGateway gateway;
  private static String ann;
  private static String ben;
  private static String viewer;

  @BeforeAll
  static void start() throws IOException {
    KEYED.accept(Map.of("Bearer " + KEY, "keyed"));
    gateway =
        ServedGateway.start(
            """
        auth:
          bearer: [{ subject: bot, token: %s, groups: [admins] }]
          operators:
            - { subject: ann, password: password-of-ann, groups: [admins] }
            - { subject: ben, password: password-of-ben, groups: [admins] }
            - { subject: viewer, password: password-of-viewer }
        access:
          - { groups: [admins], tools: all, credentialAdministration: all }
          - { subjects: [viewer], tools: [keyed] }
        credentials: { encryptionKey: '%s' }
        connectors:
          keyed: { type: mcp, url: '%s', auth: { type: credential } }
        mcpServers:
          pasted: { url: '%s' }
        """
                .formatted(ServedGateway.TOKEN, Rig.KEY, KEYED.url(), PASTED.url()));
    ann = signIn("ann");
    ben = signIn("ben");
    viewer = signIn("viewer");
  }

  @AfterAll
  static void stop() {
    gateway.close();
    Stream.of(PASTED, KEYED).forEach(ProtectedMcp::close);
    AUTHORITY.close();
    assertThat(gateway.log() + gateway.output()).doesNotContain(MARK);
  }

  @Test
  void anOperatorConnectsAPastedUrlForTheAgentWhoseOwnTokenStaysHere() {
    Agent agent = gateway.agent();
    agent.call("pasted.whoami", "{}").error("auth_required");
    assertThat(
            agent
                .tool("authorize_connector", "{'connector':'pasted'}")
                .value()
                .path("operatorUrl")
                .asString())
        .endsWith("/credentials");

    JsonNode started = json(change("POST", "/ui/oauth/pasted", ann, "{}"));
    assertThat(json(change("POST", "/ui/oauth/pasted?mode=continue", ann, "{}")))
        .isEqualTo(((ObjectNode) started.deepCopy()).put("reused", true));
    URI link = URI.create(started.path("authorizationUrl").asString());
    URI signIn = location(open(link, null));
    assertThat(signIn.getPath()).isEqualTo("/auth/sign-in");
    assertThat(Rig.query(signIn)).containsEntry("next", target(link));
    assertThat(open(link, ben).statusCode()).isEqualTo(403);
    assertThat(open(link, viewer).statusCode()).isEqualTo(403);

    URI callback = ScriptedAuthority.consentAt(location(open(link, ann)));
    assertThat(open(callback, null).statusCode()).isEqualTo(403);
    assertThat(open(callback, ben).statusCode()).isEqualTo(403);
    assertThat(open(callback, ann).statusCode()).isEqualTo(200);
    assertThat(open(callback, ann).statusCode()).isEqualTo(400);
    assertThat(agent.call("pasted.whoami", "{}").value().path("account").asString())
        .isEqualTo("someone");
    assertThat(json(change("POST", "/ui/oauth/pasted?mode=continue", ann, "{}")))
        .isEqualTo(Agent.json("{'state':'ok'}"));

    assertThat(change("DELETE", "/ui/oauth/pasted", ann, null).statusCode()).isEqualTo(204);
    agent.call("pasted.whoami", "{}").error("auth_required");
    assertThat(Stream.concat(PASTED.received().stream(), AUTHORITY.received().stream()))
        .isNotEmpty()
        .noneMatch(
            each ->
                (each.raw().getRequestHeaders().entrySet() + each.body())
                    .contains(ServedGateway.TOKEN));
  }

  @Test
  void aDeclinedConsentShowsNoneOfTheProvidersWords() {
    URI link =
        URI.create(
            json(change("POST", "/ui/oauth/pasted", ann, "{}"))
                .path("authorizationUrl")
                .asString());
    String state = Rig.query(location(open(link, ann))).get("state");
    URI declined =
        URI.create(
            "/oauth/callback/pasted?error=access_denied&error_description="
                + MARK
                + "&iss="
                + AUTHORITY.issuer()
                + "&state="
                + state);
    HttpResponse<String> page = open(declined, ann);
    assertThat(page.statusCode()).isEqualTo(400);
    assertThat(page.body()).contains("did not grant access");
  }

  @Test
  void aCredentialIsTestedSavedAndRemoved() {
    String path = "/ui/credentials/keyed";
    assertThat(change("POST", path + "/test", ann, "{}").statusCode()).isEqualTo(409);
    assertThat(json(change("POST", path + "/test", ann, value(MARK + "wrong"))))
        .isEqualTo(Agent.json("{'ok':false,'problem':'auth_required'}"));
    assertThat(json(change("POST", path + "/test", ann, value(KEY))).path("ok").asBoolean())
        .isTrue();
    gateway.agent().call("keyed.whoami", "{}").error("auth_required");

    assertThat(
            json(change("PUT", path, ann, value(" " + KEY + "\n")))
                .at("/credential/lastFour")
                .asString())
        .isEqualTo("1234");
    for (String bad :
        List.of(
            "{}",
            "{\"value\":1}",
            "{\"values\":{\"other\":\"x\"}}",
            value(" "),
            value(MARK + "\r\nX: y"),
            value("x".repeat(16_385)))) {
      assertThat(change("PUT", path, ann, bad).statusCode()).isEqualTo(400);
    }
    assertThat(json(change("POST", path + "/test", ann, null)).path("ok").asBoolean()).isTrue();
    assertThat(gateway.agent().call("keyed.whoami", "{}").value().path("account").asString())
        .isEqualTo("keyed");

    assertThat(change("DELETE", path, ann, null).statusCode()).isEqualTo(204);
    gateway.agent().call("keyed.whoami", "{}").error("auth_required");
  }

  @Test
  void aChangeNeedsAManagerOnOurOwnPages() {
    for (String route :
        List.of(
            "PUT /ui/credentials/keyed",
            "DELETE /ui/credentials/keyed",
            "POST /ui/credentials/keyed/test",
            "POST /ui/oauth/pasted",
            "DELETE /ui/oauth/pasted")) {
      String method = route.split(" ", 2)[0];
      String path = route.split(" ", 2)[1];
      assertThat(
              gateway
                  .send(method, path, null, "Cookie", ann, "Origin", "https://elsewhere.example")
                  .statusCode())
          .as(route)
          .isEqualTo(403);
      assertThat(gateway.send(method, path, null, "Cookie", ann).statusCode())
          .as(route)
          .isEqualTo(403);
      assertThat(gateway.send(method, path, null, "Origin", gateway.url("")).statusCode())
          .as(route)
          .isEqualTo(401);
      assertThat(
              gateway
                  .send(
                      method,
                      path,
                      null,
                      "Origin",
                      gateway.url(""),
                      "Authorization",
                      "Bearer " + ServedGateway.TOKEN)
                  .statusCode())
          .as(route)
          .isEqualTo(403);
      assertThat(change(method, path, viewer, null).statusCode())
          .as(route)
          .isEqualTo(path.contains("keyed") ? 403 : 404);
    }
    assertThat(change("PUT", "/ui/credentials/pasted", ann, value(KEY)).statusCode())
        .isEqualTo(404);
    assertThat(change("POST", "/ui/oauth/pasted?mode=other", ann, "{}").statusCode())
        .isEqualTo(400);
  }

  private static String signIn(String name) {
    String body =
        Json.text(Json.object().put("subject", name).put("password", "password-of-" + name));
    HttpResponse<String> response =
        gateway.send("POST", "/auth/password", body, "Content-Type", "application/json");
    assertThat(response.statusCode()).as(response.body()).isLessThan(300);
    return response.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
  }

  private static HttpResponse<String> change(
      String method, String path, String cookie, @Nullable String body) {
    return secretless(
        gateway.send(
            method,
            path,
            body,
            "Cookie",
            cookie,
            "Origin",
            gateway.url(""),
            "Content-Type",
            "application/json"));
  }

  private static HttpResponse<String> open(URI url, @Nullable String cookie) {
    return secretless(
        gateway.send("GET", target(url), null, "Cookie", requireNonNullElse(cookie, "none=")));
  }

  private static HttpResponse<String> secretless(HttpResponse<String> response) {
    assertThat(response.body() + response.headers()).doesNotContain(MARK);
    return response;
  }

  private static JsonNode json(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }

  private static URI location(HttpResponse<String> response) {
    return URI.create(response.headers().firstValue("Location").orElseThrow());
  }

  private static String target(URI url) {
    return url.getRawPath() + "?" + url.getRawQuery();
  }

  private static String value(String value) {
    return Json.text(Json.object().put("value", value));
  }
}
