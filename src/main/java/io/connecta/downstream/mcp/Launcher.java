package io.connecta.downstream.mcp;

import io.connecta.connector.Deadline;
import io.connecta.connector.Failure;
import io.connecta.credential.Pass;
import io.connecta.lifecycle.Threads;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts a stdio server's process, and holds back one that keeps dying without doing any work. */
final class Launcher implements Link.Dialer {
  private static final long FIRST_PAUSE_MILLIS = 1000;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;

  private final Command command;
  private final Map<String, String> environment;
  private final Threads threads;
  private final Clock clock;
  private @Nullable Failure lastExit;
  private long pauseMillis;
  private long notBefore;

  Launcher(Command command, Map<String, String> environment, Threads threads, Clock clock) {
    this.command = command;
    this.environment = environment;
    this.threads = threads;
    this.clock = clock;
  }

  @Override
  public synchronized Link dial(Pass pass, Deadline deadline) {
    deadline.check();
    long wait = notBefore - clock.millis();
    if (lastExit != null && wait > 0) {
      throw lastExit.retryAfter(wait);
    }
    return StdioLink.attach(command.start(environment), pass, threads, this::died);
  }

  private synchronized void died(Failure exit, boolean worked) {
    boolean first = worked || lastExit == null;
    pauseMillis =
        first ? 0 : Math.min(LONGEST_PAUSE_MILLIS, Math.max(FIRST_PAUSE_MILLIS, 2 * pauseMillis));
    notBefore = clock.millis() + pauseMillis;
    lastExit = exit;
  }
}
