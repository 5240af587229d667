package io.connecta.program;

import io.connecta.admission.Admission;
import io.connecta.admission.Permit;
import io.connecta.config.ExecuteSettings;
import io.connecta.config.Settings;
import io.connecta.connector.Deadline;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.lifecycle.Service;
import io.connecta.lifecycle.Threads;
import io.connecta.sandbox.Sandboxes;
import jakarta.inject.Inject;

/** What every run needs, and the permit that it takes before anything else. */
@Service
final class Runner {
  final ExecuteSettings settings;
  final Sandboxes sandboxes;
  final HostCalls host;
  final Threads threads;
  private final Admission admission;

  @Inject
  Runner(
      Settings settings,
      Sandboxes sandboxes,
      HostCalls host,
      Threads threads,
      Admission admission) {
    this.settings = settings.execute();
    this.sandboxes = sandboxes;
    this.host = host;
    this.threads = threads;
    this.admission = admission;
  }

  Permit admit(Deadline deadline) {
    try {
      return admission.code().acquire(deadline);
    } catch (Failure refused) {
      throw deadline.hasEnded() ? cancelled() : refused;
    }
  }

  /** The failure of a run whose request has ended. */
  Failure cancelled() {
    return admission.isStopping()
        ? new Failure(ErrorCode.EXECUTOR_CLOSED, "The server is shutting down.")
        : new Failure(ErrorCode.EXECUTOR_CANCELLED, "The run was cancelled.");
  }
}
