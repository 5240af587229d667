package io.connecta.invocation;

import io.connecta.catalog.Scope;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.lifecycle.Service;

/** Serves {@code get_result}. */
@Service
public final class Pages {
  public String read(Scope scope, String id, int offset, int maxBytes) {
    throw new Failure(ErrorCode.NOT_FOUND, "No such result.");
  }
}
