package io.connecta.testing;

import io.connecta.connector.Caller;
import java.util.Set;

/** Callers who signed in, as the gateway would make them. */
public final class Callers {
  public static final String ISSUER = "https://id.example.com";

  private Callers() {}

  /** One of {@code auth.operators}. Without {@code access}, they manage everything. */
  public static Caller operator(String name, String... groups) {
    return signedIn(new Caller.Actor("operator", name, null), "operator:" + name, groups);
  }

  /** Someone from an OpenID Connect provider. */
  public static Caller person(String name, String... groups) {
    return signedIn(new Caller.Actor("oidc", name, ISSUER), "oidc:" + ISSUER + "#" + name, groups);
  }

  private static Caller signedIn(Caller.Actor actor, String principal, String... groups) {
    return new Caller(actor, actor.id(), principal, Set.of(groups), principal, true);
  }
}
