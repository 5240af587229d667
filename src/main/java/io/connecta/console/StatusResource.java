package io.connecta.console;

import io.connecta.admission.Admission;
import io.connecta.admission.CallLimiter;
import io.connecta.catalog.Mount;
import io.connecta.catalog.Plan;
import io.connecta.catalog.Scopes;
import io.connecta.connector.Caller;
import io.connecta.connector.Failure;
import io.connecta.downstream.Drifting;
import io.connecta.identity.Authenticator;
import io.connecta.identity.SignInRefused;
import io.connecta.json.Json;
import io.connecta.lifecycle.Product;
import io.connecta.lifecycle.Service;
import io.connecta.program.Programs;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The gateway's snapshot. It is open, but names a connector only to a caller who may see it. */
@Service
@Path("status")
public class StatusResource {
  private final Authenticator authenticator;
  private final Scopes scopes;
  private final Plan plan;
  private final Admission admission;

  @Inject
  public StatusResource(
      Authenticator authenticator, Scopes scopes, Plan plan, Admission admission) {
    this.authenticator = authenticator;
    this.scopes = scopes;
    this.plan = plan;
    this.admission = admission;
  }

  @GET
  public Response status(@Context HttpServletRequest request) {
    ObjectNode status = Json.object().put("status", "ok").put("connectors", plan.entries().size());
    status.putObject("server").put("name", Product.NAME).put("version", Product.VERSION);
    status.putObject("executor").put("name", Programs.EXECUTOR);
    ObjectNode drifts = status.put("resumableWrites", true).putObject("catalogDrift");
    ObjectNode calls =
        status
            .putObject("admission")
            .put("policy", "global-fifo")
            .set("requests", admission.requests().status())
            .set("code", admission.code().status())
            .putObject("downstreamCalls")
            .putObject("connectors");
    for (Mount mount : visibleTo(request)) {
      drift(mount).ifPresent(drift -> drifts.set(mount.id(), drift));
      CallLimiter limiter = mount.limiter();
      if (limiter != null) {
        calls.set(mount.id(), limiter.status());
      }
    }
    return OperatorApi.json(status);
  }

  static Optional<ObjectNode> drift(Mount mount) {
    return Optional.ofNullable(mount.connector() instanceof Drifting it ? it.drift() : null);
  }

  private List<Mount> visibleTo(HttpServletRequest request) {
    try {
      Caller caller = authenticator.forPages(request);
      return caller == null ? List.of() : scopes.open(caller).view().mounts();
    } catch (Failure | SignInRefused unknowable) {
      return List.of(); // the open part is most wanted during an outage
    }
  }
}
