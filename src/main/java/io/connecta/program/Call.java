package io.connecta.program;

import io.connecta.connector.Deadline;
import io.connecta.invocation.Timing;
import io.connecta.sandbox.worker.Frame;
import java.util.concurrent.CompletableFuture;

/** A host call that is being made, as opposed to answered from the journal. */
final class Call {
  final Frame request;
  final Deadline deadline;
  final Timing timing = new Timing();

  /** Completes once the call has been sent or refused. */
  final CompletableFuture<Boolean> left = new CompletableFuture<>();

  Call(Frame request, Deadline deadline) {
    this.request = request;
    this.deadline = deadline;
  }

  int number() {
    return request.number();
  }
}
