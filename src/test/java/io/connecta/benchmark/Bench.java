package io.connecta.benchmark;

import com.zaxxer.hikari.HikariDataSource;
import io.connecta.store.DataSources;
import io.connecta.store.Database;
import io.connecta.testing.Postgres;
import io.connecta.testing.ServedGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A gateway as {@code connecta serve} runs it, and the table of what was measured on it. An
 * operation is given its turn's number, and throws if its answer is wrong.
 */
final class Bench implements AutoCloseable {
  private static final Pattern ONLY = Pattern.compile(System.getProperty("benchmark.only", ""));
  private static final int SECONDS = Integer.getInteger("benchmark.seconds", 2);
  private static final int CLIENTS = Integer.getInteger("benchmark.clients", 4);
  private static final Duration POLL = Duration.ofMillis(250);

  /** A compiler thread that ended would take its count of CPU time with it. */
  private static final String JAVA_OPTS =
      "-XX:-UseDynamicNumberOfCompilerThreads " + System.getProperty("benchmark.jvm", "");

  private final @Nullable Postgres postgres =
      Boolean.getBoolean("benchmark.postgres") ? Postgres.create() : null;
  private final Map<String, IntConsumer> added = new LinkedHashMap<>();
  private final AtomicInteger turns = new AtomicInteger();
  private final ServedGateway gateway;

  Bench(String title, String yaml) throws IOException {
    Map<String, String> environment = new HashMap<>(Map.of("JAVA_OPTS", JAVA_OPTS.strip()));
    if (postgres != null) {
      environment.put("CONNECTA_JDBC_URL", postgres.url());
      environment.put("CONNECTA_JDBC_USER", postgres.user());
      environment.put("CONNECTA_JDBC_PASSWORD", postgres.password());
    }
    Table.open(title + (postgres == null ? ", on H2" : ", on PostgreSQL"));
    long start = System.nanoTime();
    gateway = ServedGateway.start(yaml, ServedGateway.freePort(), environment);
    Table.row("start-up", Usage.NONE, usage(), new long[] {System.nanoTime() - start});
  }

  ServedGateway gateway() {
    return gateway;
  }

  Client client(String token) {
    return new Client(gateway.url(""), token, true);
  }

  /** Adds a workload that several clients will repeat without pause. */
  void add(String name, IntConsumer operation) {
    if (ONLY.matcher(name).find()) {
      added.put(name, operation);
    }
  }

  /** Warms all that were added before it measures any, so that no row pays for coming first. */
  void sustain() {
    added.values().forEach(this::load);
    added.forEach((name, operation) -> record(name, () -> load(operation)));
    added.clear();
  }

  /** One client does an operation so many times, cold or warm as it finds the gateway. */
  void repeat(String name, int times, IntConsumer operation) {
    if (ONLY.matcher(name).find()) {
      prepare(name, times, operation);
    }
  }

  /** Like {@link #repeat}, but never left out, since later rows need what it does. */
  void prepare(String name, int times, IntConsumer operation) {
    record(
        name, () -> IntStream.range(0, times).mapToLong(turn -> time(operation, turn)).toArray());
  }

  /** Stops the gateway, lends out its database, and starts it again. */
  void whileStopped(Database.Sql<?> work) throws IOException, SQLException {
    gateway.close();
    try (HikariDataSource source =
            postgres == null
                ? DataSources.embedded(gateway.data())
                : DataSources.pooled(postgres.url(), postgres.user(), postgres.password());
        Connection connection = source.getConnection()) {
      work.run(connection);
    }
    gateway.restart();
  }

  @Override
  public void close() throws IOException {
    Path file = gateway.data().resolve("connecta.mv.db");
    Table.close(usage(), file.toFile().length());
    gateway.close();
    Files.deleteIfExists(file);
    if (postgres != null) {
      postgres.close();
    }
  }

  private void record(String name, Supplier<long[]> run) {
    Usage before = usage();
    long[] latencies = run.get();
    Table.row(name, before, usage(), latencies);
  }

  /** Counts seconds of the gateway's CPU, so that a busy machine warms it as far as a quiet one. */
  private long[] load(IntConsumer operation) {
    Usage before = usage();
    AtomicBoolean enough = new AtomicBoolean();
    Supplier<long[]> client =
        () -> {
          LongStream.Builder latencies = LongStream.builder();
          do {
            latencies.add(time(operation, turns.getAndIncrement()));
          } while (!enough.get());
          return latencies.build().toArray();
        };
    List<CompletableFuture<long[]>> clients =
        Stream.generate(
                () -> CompletableFuture.supplyAsync(client, work -> new Thread(work).start()))
            .limit(CLIENTS)
            .toList();
    while (clients.stream().noneMatch(Future::isDone)
        && usage().cpuMsSince(before) < SECONDS * 1000L) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    enough.set(true);
    return clients.stream().flatMapToLong(each -> LongStream.of(each.join())).toArray();
  }

  private static long time(IntConsumer operation, int turn) {
    long start = System.nanoTime();
    operation.accept(turn);
    return System.nanoTime() - start;
  }

  private Usage usage() {
    return Usage.of(gateway.process().toHandle());
  }
}
