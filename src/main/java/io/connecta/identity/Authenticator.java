package io.connecta.identity;

import io.connecta.config.AuthSettings;
import io.connecta.config.Settings;
import io.connecta.connector.Caller;
import io.connecta.json.Text;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out who sent a request. */
@Service
public final class Authenticator {
  private final AuthSettings auth;
  private final Map<String, Caller> bearers = new HashMap<>();

  @Inject
  Authenticator(Settings settings) {
    auth = settings.auth();
    auth.bearer()
        .forEach(
            b ->
                bearers.put(
                    Text.digest(b.token().value()),
                    Method.BEARER.machine(b.subject(), b.groups())));
  }

  /** The caller of an MCP request, or null. */
  public @Nullable Caller forMcp(HttpServletRequest request) {
    if (auth.anonymous()) {
      return Method.ANONYMOUS.machine("anonymous", Set.of());
    }
    String header = request.getHeader("Authorization");
    return header != null && header.regionMatches(true, 0, "Bearer ", 0, 7)
        ? bearers.get(Text.digest(header.substring(7).strip()))
        : null;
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
