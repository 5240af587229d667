package io.connecta.program;

import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** How a run stopped. */
sealed interface Ending {
  /** The result is null for {@code undefined}. */
  record Returned(@Nullable JsonNode result) implements Ending {}

  record Paused(Pending write) implements Ending {}

  /** The program failed, and would again. */
  record Failed(Failure failure) implements Ending {}

  /** The sandbox failed, through no fault of the program. */
  record Aborted(Failure failure) implements Ending {}

  static Failed failed(ErrorCode code, String message) {
    return new Failed(new Failure(code, message));
  }
}
