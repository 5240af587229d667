package io.connecta.http;

import io.connecta.connector.Deadline;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.lifecycle.Service;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sends every outgoing request: pooled, and without automatic retries, redirects or cookies. */
@Service
public final class Outbound {
  /** Throws a {@code Failure}, in doubt if the request had left. */
  public <T extends @Nullable Object> T send(Request request, Deadline deadline, Reader<T> reader) {
    throw new Failure(ErrorCode.UNAVAILABLE, "No client.");
  }

  public interface Reader<T extends @Nullable Object> {
    T read(Response response) throws IOException;
  }
}
