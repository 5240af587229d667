package io.connecta.console;

import static java.util.Objects.requireNonNull;

import io.connecta.activity.Filter;
import io.connecta.catalog.Plan;
import io.connecta.catalog.Scopes;
import io.connecta.catalog.View;
import io.connecta.connector.Caller;
import io.connecta.identity.Access;
import io.connecta.identity.Grants;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashSet;
import java.util.Set;

/** Decides whose activity a request may read. */
@Service
final class Audits {
  private final OperatorApi api;
  private final Access access;
  private final Scopes scopes;
  private final Plan plan;

  @Inject
  Audits(OperatorApi api, Access access, Scopes scopes, Plan plan) {
    this.api = api;
    this.access = access;
    this.scopes = scopes;
    this.plan = plan;
  }

  /** Refuses a caller without {@code activityAccess}. */
  Audit open(HttpServletRequest request) {
    Caller caller = api.caller(request);
    if (!access.permissions(caller).activityAccess()) {
      throw Refused.forbidden();
    }
    View view = scopes.open(caller).view();
    Set<String> hidden = new HashSet<>();
    plan.entries().stream()
        .map(Plan.Entry::id)
        .filter(id -> view.mount(id) == null)
        .forEach(hidden::add);
    return new Audit(view, requireNonNull(access.grants(caller, null)), hidden);
  }

  /**
   * A view, which for a caller who is granted all connectors includes those that do not exist: the
   * mistyped and the removed.
   */
  record Audit(View view, Grants grants, Set<String> hidden) implements Filter.Sight {
    @Override
    public boolean allows(String connector, String tool, boolean read) {
      return !hidden.contains(connector) && grants.allows(connector, tool, read);
    }
  }
}
