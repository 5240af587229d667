package io.connecta.program;

import io.connecta.activity.Event;
import io.connecta.catalog.Scope;
import io.connecta.connector.Deadline;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.lifecycle.Service;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs and resumes programs. A refusal before there is a run may be thrown as a {@code Failure}.
 */
@Service
public final class Programs {
  public static final String EXECUTOR = "graaljs";

  public Answer execute(Scope scope, String code, boolean diagnostics, Deadline deadline) {
    throw new Failure(ErrorCode.EXECUTOR_CLOSED, "No sandbox.");
  }

  public Answer resume(
      Scope scope,
      String token,
      String address,
      ObjectNode args,
      Event.Approval approval,
      Deadline deadline) {
    throw new Failure(ErrorCode.EXECUTION_NOT_FOUND, "No such run.");
  }

  /**
   * Runs a program unattended, for an artifact's refresh: shared connectors' reads only, no pause
   * and no exemption, and a refused call fails the run even if caught. The result is not cut.
   */
  public Answer refresh(Scope scope, String code, Deadline deadline) {
    throw new Failure(ErrorCode.EXECUTOR_CLOSED, "No sandbox.");
  }
}
