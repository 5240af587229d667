package io.connecta.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Limits on the calls to one connector. */
public record CallAdmission(@Default("1024") int maxPartitions, List<Rule> rules) {
  public CallAdmission {
    Mistake.require(rules.size() == 1, "rules", "must hold exactly one rule");
  }

  /** The limits that a provider publishes. */
  public static CallAdmission of(int maxConcurrency, int maxCalls, long windowMs) {
    Budget budget = new Budget(Budget.Kind.ROLLING_WINDOW, maxCalls, windowMs);
    return new CallAdmission(
        1024, List.of(new Rule(maxConcurrency, null, null, null, budget, null)));
  }

  public Rule rule() {
    return rules.get(0);
  }

  public record Rule(
      @Nullable Integer maxConcurrency,
      @Range(min = 0) @Nullable Integer maxQueueSize,
      @Nullable Integer queueTimeoutMs,
      @Range(min = 0) @Nullable Integer retryAfterMs,
      @Nullable Budget budget,
      @Nullable String partitionKey) {

    public Rule {
      Mistake.require(
          maxConcurrency != null || budget != null, "", "needs maxConcurrency or budget");
      Mistake.require(
          maxConcurrency != null
              || (maxQueueSize == null && queueTimeoutMs == null && retryAfterMs == null),
          "maxConcurrency",
          "is required with queue settings");
      Mistake.require(
          partitionKey == null || partitionKey.startsWith("/"),
          "partitionKey",
          "must be a JSON Pointer such as /projectId");
    }
  }

  public record Budget(@Default("rolling-window") Kind kind, int maxCalls, long windowMs) {
    public enum Kind {
      ROLLING_WINDOW
    }
  }
}
