package io.connecta.app;

import io.connecta.admission.Admission;
import io.connecta.lifecycle.Service;
import io.connecta.store.Database;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** MicroProfile Health. No check contacts a downstream. */
@Service
public class Health {
  @Produces
  @ApplicationScoped
  @Liveness
  HealthCheck alive() {
    return () -> HealthCheckResponse.up("connecta");
  }

  @Produces
  @ApplicationScoped
  @Readiness
  HealthCheck ready(Database database, Admission admission) {
    return () ->
        HealthCheckResponse.named("connecta-ready")
            .status(!admission.isStopping() && database.isReachable())
            .build();
  }
}
