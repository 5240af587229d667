package io.connecta.activity;

import io.connecta.connector.Caller;
import io.connecta.connector.ErrorCode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One attempted call. No component can hold arguments, results, code or error text. */
public record Event(
    Instant occurredAt,
    String requestId,
    Caller.Actor actor,
    String connectorId,
    String toolName,
    boolean write,
    Source source,
    Outcome outcome,
    long durationMs,
    int attempts,
    @Nullable ErrorCode errorCode,
    @Nullable Friction friction,
    @Nullable Approval approval) {

  public enum Source {
    CALL_TOOL,
    CALL_DESTRUCTIVE_TOOL,
    EXECUTE_CODE,
    RESUME_EXECUTION,
    REFRESH
  }

  public enum Outcome {
    SUCCESS,
    ERROR,
    TIMEOUT,
    CANCELLED,
    PAUSED,
    APPROVED
  }

  public enum Friction {
    TOOL_NOT_FOUND,
    SCHEMA_RETRY,
    DESTRUCTIVE_REROUTE,
    AUTH_REQUIRED,
    RESULT_TOO_LARGE
  }

  public enum Approval {
    CALL,
    TOOL
  }
}
