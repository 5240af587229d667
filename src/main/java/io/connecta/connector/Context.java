package io.connecta.connector;

import org.jspecify.annotations.Nullable;

/**
 * On whose behalf, and until when, a connector works.
 *
 * @param pool the pool that the request came through, if any
 * @param owner whose credentials to use: {@link #SHARED}, or a digest of the caller's principal
 */
public record Context(Caller caller, @Nullable String pool, String owner, Deadline deadline) {
  /** The owner of everything that is not personal. */
  public static final String SHARED = "shared";

  public Context until(Deadline other) {
    return new Context(caller, pool, owner, other);
  }
}
