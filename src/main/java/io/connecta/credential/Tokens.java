package io.connecta.credential;

import org.jspecify.annotations.Nullable;

/**
 * What a token endpoint issued.
 *
 * @param dueAt when to replace the access token, a little before it expires
 */
record Tokens(String access, @Nullable String refresh, long dueAt, long expiresAt) {
  /** Longer than a call takes, so that a token does not expire on its way. */
  private static final long MARGIN_MS = 60_000;

  /**
   * A negative lifetime is unknown, and the token lasts until it is refused. Some servers say that
   * with 0.
   */
  static Tokens issued(String access, @Nullable String refresh, long now, long lifetimeSeconds) {
    if (lifetimeSeconds < 0 || (lifetimeSeconds == 0 && refresh == null)) {
      return new Tokens(access, refresh, Long.MAX_VALUE, Long.MAX_VALUE);
    }
    long lifetime = Math.min(lifetimeSeconds, Integer.MAX_VALUE) * 1000;
    return new Tokens(
        access, refresh, now + lifetime - Math.min(MARGIN_MS, lifetime / 2), now + lifetime);
  }

  /** A server that does not rotate refresh tokens sends none with a refresh (RFC 6749, 6). */
  Tokens succeeding(Tokens old) {
    return refresh != null ? this : new Tokens(access, old.refresh, dueAt, expiresAt);
  }

  boolean wereSentAs(Pass pass) {
    return pass.secrets().contains(access);
  }

  @Override
  public String toString() {
    return "(tokens)";
  }
}
