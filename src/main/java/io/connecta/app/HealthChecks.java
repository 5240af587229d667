package io.connecta.app;

import io.connecta.lifecycle.Service;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/**
 * Reports {@link Health} to the server's MicroProfile Health. A server without it skips this bean.
 */
@Service
public class HealthChecks {
  @Produces
  @ApplicationScoped
  @Liveness
  HealthCheck alive() {
    return () -> HealthCheckResponse.up(Health.ALIVE);
  }

  @Produces
  @ApplicationScoped
  @Readiness
  HealthCheck ready(Health health) {
    return () -> HealthCheckResponse.named(Health.READY).status(health.isReady()).build();
  }
}
