package io.connecta.console;

import io.connecta.catalog.Mount;
import io.connecta.catalog.Scope;
import io.connecta.catalog.Scopes;
import io.connecta.connector.Caller;
import io.connecta.connector.Context;
import io.connecta.identity.Access;
import io.connecta.lifecycle.Service;
import io.connecta.lifecycle.Threads;
import jakarta.inject.Inject;

/** Finds a connector for someone who is about to change its credential. */
@Service
final class ManagedConnectors {
  /** As long as a person will wait for a button. */
  private static final long TIMEOUT_MS = 30_000;

  private final Scopes scopes;
  private final Access access;
  private final Threads threads;

  @Inject
  ManagedConnectors(Scopes scopes, Access access, Threads threads) {
    this.scopes = scopes;
    this.access = access;
    this.threads = threads;
  }

  /** Refuses with 404 outside the caller's view, and with 403 if they do not manage it. */
  Managed find(String id, Caller caller) {
    Scope scope = scopes.open(caller);
    Mount mount = scope.view().mount(id);
    if (mount == null) {
      throw Refused.notFound();
    }
    if (!access.permissions(caller).manages(id, mount.settings().isPersonal())) {
      throw Refused.forbidden();
    }
    return new Managed(mount, scope.context(mount, threads.deadline(TIMEOUT_MS)));
  }

  /** The context's owner is whose credential the caller manages. */
  record Managed(Mount mount, Context context) {}
}
