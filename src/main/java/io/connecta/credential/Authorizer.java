package io.connecta.credential;

import io.connecta.connector.Context;
import org.jspecify.annotations.Nullable;

/** Supplies one connector's credentials. */
public interface Authorizer {
  /** The present credential. Throws {@code auth_required}, never in doubt, if there is none. */
  Pass authorize(Context context);

  /**
   * Called after a 401 with its {@code WWW-Authenticate}; true if there is now a newer credential.
   */
  boolean renew(Pass refused, @Nullable String challenge, Context context);

  /** Changes when an owner's credential or grant does, but not with a token refresh. Cheap. */
  String revision(String owner);
}
