package io.connecta.cluster;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.cluster.Nginx.Outcome;
import io.connecta.json.Json;
import io.connecta.testing.Eventually;
import io.connecta.testing.McpServer;
import io.connecta.testing.ScriptedServer;
import io.connecta.testing.ServedGateway;
import io.connecta.testing.TestGateway;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Ten thousand approved writes through two replicas and a proxy, while everything behind the proxy
 * fails in turn. Each write has a number of its own, and the downstream counts what reaches it.
 * docs/cluster.md says how to run it.
 */
class WritesTrial {
  private static final int WRITES = 10_000;
  private static final int CLIENTS = 16;

  /** Each has one fault, in its middle. */
  private static final int ROUNDS = 12;

  /** A claim lasts for the watchdog, a host call and ten seconds. */
  private static final Duration CLAIM = Duration.ofSeconds(30 + 15 + 10);

  private final AtomicInteger numbers = new AtomicInteger();
  private final Set<Integer> approved = ConcurrentHashMap.newKeySet();
  private final Set<Integer> approvedInPrograms = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Integer> arrivals = new ConcurrentHashMap<>();
  private final Set<Integer> done = ConcurrentHashMap.newKeySet();
  private final Set<Integer> reportedDone = ConcurrentHashMap.newKeySet();
  private final Queue<Outcome> pauses = new ConcurrentLinkedQueue<>();
  private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Test
  void noWriteIsSentTwiceAndEveryOneReportedDoneWasDone() throws Exception {
    String restart =
        requireNonNull(
            System.getenv("CONNECTA_TEST_POSTGRES_RESTART"),
            "Set CONNECTA_TEST_POSTGRES_RESTART to a command that restarts PostgreSQL");
    try (McpServer downstream = McpServer.modern().intercept("tools/call", this::drops);
        Replicas replicas = Replicas.start(configuration(downstream));
        Nginx proxy = new Nginx(replicas)) {
      for (int round = 0; round < ROUNDS; round++) {
        int goal = WRITES * (round + 1) / ROUNDS;
        List<Future<?>> clients = clients(() -> approved.size() < goal && write(proxy));
        Eventually.holds(
            Duration.ofMinutes(10), () -> approved.size() >= goal - WRITES / ROUNDS / 2);
        ServedGateway victim = replicas.both().get(round / 3 % 2);
        switch (round % 3) {
          case 0 -> killWorkers(replicas);
          case 1 -> restartDatabase(restart);
          default -> killAndRestart(victim);
        }
        await(clients);
        System.out.printf("%d approved: %s%n", approved.size(), tally);
      }
      // Once the claims of the dead have lapsed, every approval is given once more.
      Thread.sleep(CLAIM.toMillis());
      await(clients(() -> repeatApproval(proxy)));
    }
    System.out.printf(
        "approved %d (%d in programs), arrived %d, twice %d, done %d, reported done %d%n%s%n",
        approved.size(),
        approvedInPrograms.size(),
        arrivals.size(),
        arrivals.values().stream().filter(count -> count > 1).count(),
        done.size(),
        reportedDone.size(),
        tally);
    assertThat(approved).hasSizeGreaterThanOrEqualTo(WRITES);
    assertThat(Set.copyOf(arrivals.values())).as("arrivals of one write").containsOnly(1);
    assertThat(arrivals.keySet()).allMatch(approved::contains, "approved");
    assertThat(reportedDone).hasSizeGreaterThan(WRITES / 2).allMatch(done::contains, "done");
  }

  /** Of a hundred writes, one loses its connection before it is done, and one after. */
  private boolean drops(ScriptedServer.Exchange exchange) throws InterruptedException {
    int number = exchange.json().at("/params/arguments/n").asInt();
    arrivals.merge(number, 1, Integer::sum);
    Thread.sleep(20); // so that a fault finds writes in flight
    int lot = Math.floorMod(number, 101);
    if (lot != 0) {
      done.add(number);
    }
    return lot <= 1;
  }

  /** A direct write, which is never repeated, or a program that pauses at each of two. */
  private boolean write(Nginx proxy) throws InterruptedException {
    int first = numbers.getAndAdd(2);
    if (first % 3 != 0) {
      approved.add(first);
      JsonNode args = Json.object().put("n", first);
      if (note("direct", proxy.call("call_destructive_tool", "shop.save", args)).ok()) {
        reportedDone.add(first);
      }
      return true;
    }
    String code = "async () => { await shop.save({n: %d}); await shop.save({n: %d}); }";
    Outcome step = note("start", proxy.run(code.formatted(first, first + 1)));
    while (step.body().has("paused")) {
      Outcome paused = step;
      pauses.add(paused);
      step = approve("resume", proxy, paused);
      for (int retry = 0; retry < 2 && !step.ok(); retry++) {
        step = approve("retry", proxy, paused);
      }
    }
    return true;
  }

  private boolean repeatApproval(Nginx proxy) throws InterruptedException {
    Outcome paused = pauses.poll();
    if (paused != null) {
      approve("repeat", proxy, paused);
    }
    return paused != null;
  }

  private Outcome approve(String label, Nginx proxy, Outcome paused) throws InterruptedException {
    int number = paused.body().at("/paused/args/n").asInt();
    approved.add(number);
    approvedInPrograms.add(number);
    Outcome outcome = note(label, proxy.resume(paused));
    if (outcome.ok()) {
      reportedDone.add(number);
    }
    return outcome;
  }

  /** Counts an outcome, and rests after an outage as a client would. */
  private Outcome note(String label, Outcome outcome) throws InterruptedException {
    tally.merge(label + " " + outcome.kind(), 1, Integer::sum);
    if (outcome.kind().matches("unavailable|HTTP .*|no answer")) {
      Thread.sleep(500);
    }
    return outcome;
  }

  private void killWorkers(Replicas replicas) {
    for (ServedGateway replica : replicas.both()) {
      replica
          .process()
          .children()
          .filter(ProcessHandle::destroyForcibly)
          .forEach(worker -> tally.merge("FAULT worker killed", 1, Integer::sum));
    }
  }

  private void restartDatabase(String command) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", command);
    assertThat(shell.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor()).isZero();
    tally.merge("FAULT database restarted", 1, Integer::sum);
  }

  private void killAndRestart(ServedGateway replica) throws IOException {
    replica.kill();
    tally.merge("FAULT replica killed", 1, Integer::sum);
    replica.restart();
  }

  /** Each repeats a step until it says false, and no more often than there are writes. */
  private List<Future<?>> clients(Callable<Boolean> step) {
    Callable<Integer> client =
        () -> {
          int steps = 0;
          while (steps < WRITES && step.call()) {
            steps++;
          }
          return steps;
        };
    return Stream.<Future<?>>generate(() -> threads.submit(client)).limit(CLIENTS).toList();
  }

  private static void await(List<Future<?>> clients) throws Exception {
    for (Future<?> client : clients) {
      client.get(10, TimeUnit.MINUTES);
    }
  }

  private static String configuration(McpServer downstream) {
    return TestGateway.AUTH
        + """
        execute: { timeoutMs: 25000, watchdogMs: 30000 }
        connectors:
          shop: { type: mcp, url: "%s" }
        """
            .formatted(downstream.url());
  }
}
