package io.connecta.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.json.Json;
import io.connecta.testing.Agent;
import io.connecta.testing.ScriptedAuthority;
import io.connecta.testing.Served;
import java.net.URI;
import java.net.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** A person signed in to the console, who sets up what agents then use. */
record Operator(Served gateway, String cookie) {
  /** The value of {@code auth.operators}. */
  static final String SETTINGS = "[{ subject: ann, password: password-of-ann }]";

  static Operator signIn(Served gateway) {
    HttpResponse<String> answer =
        new Operator(gateway, "none=")
            .send("POST", "/auth/password", "{'subject':'ann','password':'password-of-ann'}");
    return new Operator(gateway, header(answer, "Set-Cookie").split(";", 2)[0]);
  }

  String issueToken() {
    return field(send("POST", "/ui/access-tokens", "{'name':'agent'}"), "token");
  }

  void saveCredential(String connector, String value) {
    send("PUT", "/ui/credentials/" + connector, "{'value':'" + value + "'}");
  }

  void consent(String connector) {
    URI link = URI.create(field(send("POST", "/ui/oauth/" + connector, "{}"), "authorizationUrl"));
    open(ScriptedAuthority.consentAt(URI.create(header(open(link), "Location"))));
  }

  private HttpResponse<String> open(URI url) {
    return send("GET", url.getRawPath() + "?" + url.getRawQuery(), null);
  }

  private HttpResponse<String> send(String method, String path, @Nullable String json) {
    HttpResponse<String> answer =
        gateway.send(
            method,
            path,
            json == null ? null : Json.text(Agent.json(json)),
            "Cookie",
            cookie,
            "Origin",
            gateway.url(""),
            "Content-Type",
            "application/json");
    assertThat(answer.statusCode()).as(answer.body()).isLessThan(400);
    return answer;
  }

  private static String header(HttpResponse<String> answer, String name) {
    return answer.headers().firstValue(name).orElseThrow();
  }

  private static String field(HttpResponse<String> answer, String name) {
    return Json.parse(answer.body()).path(name).stringValue();
  }
}
