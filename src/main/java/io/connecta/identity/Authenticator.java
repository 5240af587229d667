package io.connecta.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.connecta.config.AuthSettings;
import io.connecta.config.Settings;
import io.connecta.connector.Caller;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out who sent a request. */
@Service
public final class Authenticator {
  private final AuthSettings auth;

  @Inject
  Authenticator(Settings settings) {
    auth = settings.auth();
  }

  /** The caller of an MCP request, or null. */
  public @Nullable Caller forMcp(HttpServletRequest request) {
    if (auth.anonymous()) {
      return new Caller(
          new Caller.Actor("anonymous", "anonymous", null),
          "anonymous",
          "anonymous",
          Set.of(),
          null,
          false);
    }
    byte[] given = String.valueOf(request.getHeader("Authorization")).getBytes(UTF_8);
    for (AuthSettings.Bearer bearer : auth.bearer()) {
      if (MessageDigest.isEqual(given, ("Bearer " + bearer.token().value()).getBytes(UTF_8))) {
        String name = bearer.subject();
        return new Caller(
            new Caller.Actor("bearer", name, null),
            name,
            "bearer:" + name,
            bearer.groups(),
            null,
            false);
      }
    }
    return null;
  }

  /** The caller of an operator page's request, by browser session or bearer credential, or null. */
  public @Nullable Caller forPages(HttpServletRequest request) {
    return forMcp(request);
  }

  /** The {@code WWW-Authenticate} value for a refused MCP request. */
  public String challenge(@Nullable String pool) {
    return "Bearer";
  }
}
