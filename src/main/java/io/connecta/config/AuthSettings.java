package io.connecta.config;

import java.util.List;
import java.util.Set;

/** How callers prove who they are. */
public record AuthSettings(List<Bearer> bearer, @Default("false") boolean anonymous) {
  public AuthSettings {
    Mistake.require(
        anonymous || !bearer.isEmpty(),
        "",
        "is required: add a bearer token, or say auth: { anonymous: true } to admit everyone");
  }

  /** Whether {@code oidc} or {@code container} is set. */
  public boolean hasSingleSignOn() {
    return false;
  }

  public record Bearer(String subject, Secret token, Set<String> groups) {}
}
