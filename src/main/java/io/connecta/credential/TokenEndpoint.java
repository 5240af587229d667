package io.connecta.credential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.http.Outbound;
import io.connecta.http.Request;
import io.connecta.lifecycle.Threads;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** Sends token requests, each once, and tells a dead grant from an outage. */
record TokenEndpoint(Reach reach, Outbound outbound, Threads threads, Clock clock) {
  /**
   * The request's own deadline: whoever asked may leave, and what it rotates must still be stored.
   */
  static final long TIMEOUT_MS = 30_000;

  /** Any {@link Failure} leaves the grant as good as it was. */
  Tokens send(TokenRequest request) throws Refusal {
    long now = clock.millis();
    OAuthAnswer answer = exchange(request.toHTTPRequest());
    if (answer.isRefusal()) {
      throw new Refusal("invalid_client".equals(answer.text("error")));
    }
    String access = answer.text("access_token");
    if (!answer.isSuccess()
        || access == null
        || access.isBlank()
        || !Request.isHeaderValue(access)) {
      throw answer.outage();
    }
    return Tokens.issued(
        access, answer.text("refresh_token"), now, answer.json().path("expires_in").asLong(-1));
  }

  private OAuthAnswer exchange(HTTPRequest form) {
    Map<String, String> headers = new HashMap<>(OAuthAnswer.ACCEPT_JSON);
    form.getHeaderMap().forEach((name, values) -> headers.put(name, values.get(0)));
    try {
      return OAuthAnswer.to(
          reach.request("POST", form.getURI().toString(), headers, form.getBody().getBytes(UTF_8)),
          outbound,
          threads.deadline(TIMEOUT_MS));
    } catch (Failure failure) {
      throw new Failure(
          ErrorCode.UNAVAILABLE,
          "No token could be had from the authorization server. " + failure.getMessage());
    }
  }

  /** The server will never honour this grant, or this client. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean ofClient;

    Refusal(boolean ofClient) {
      super(null, null, false, false);
      this.ofClient = ofClient;
    }

    boolean isOfClient() {
      return ofClient;
    }
  }
}
