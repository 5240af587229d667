package io.connecta.sandbox.worker;

import io.connecta.sandbox.worker.Frame.Kind;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * Ends runaways. Looking at the runs a few times a second costs them nothing, unlike the engine's
 * own limits, which instrument every call.
 */
final class Watchdog implements Runnable {
  static final long TICK_MS = 50;

  /** What a busy machine or the collector may add to a runaway's time, to end it within 10 s. */
  private static final long CONTENTION_MS = 3_000;

  /** The CPU time within which a cancelled program stops, unless it never will. */
  private static final long STOPPING_MS = 500;

  private final Collection<Guest> guests;
  private final Limits limits;
  private final Pipe gateway;
  private final Executor threads;

  /** The CPU time that each run had used when it was cancelled. */
  private final Map<Guest, Long> cancelled = new HashMap<>();

  Watchdog(Collection<Guest> guests, Limits limits, Pipe gateway, Executor threads) {
    this.guests = guests;
    this.limits = limits;
    this.gateway = gateway;
    this.threads = threads;
  }

  @Override
  public void run() {
    try {
      if (cancelled.keySet().retainAll(guests) && cancelled.isEmpty()) {
        giveBackMemory();
      }
      if (cancelled.isEmpty() && isHeapFull()) {
        guests.stream()
            .max(Comparator.comparingLong(guest -> guest.meter().allocatedBytes()))
            .ifPresent(this::evict);
      }
      guests.forEach(this::inspect);
    } catch (OutOfMemoryError e) {
      // The run that filled the heap is about to meet the same error.
    }
  }

  /** Ends a run for want of memory: for good if it had the heap to itself, else to be replayed. */
  void evict(Guest guest) {
    long others =
        guests.stream()
            .filter(other -> other != guest)
            .mapToLong(other -> other.meter().allocatedBytes())
            .sum();
    int suspicion = guest.meter().allocatedBytes() > Limits.ORDINARY_BYTES ? Limits.SUSPECT : 1;
    guest.end(
        others < Limits.ORDINARY_BYTES
            ? Bridge.failure("The program ran out of memory. Hold less data at a time.")
            : new Frame(Kind.LOST, suspicion, ""));
  }

  void retire() {
    gateway.send(0, List.of(Frame.of(Kind.RETIRING)));
  }

  private void inspect(Guest guest) {
    long cpu = guest.meter().cpuMillis();
    if (cpu > limits.cpuTimeMs()
        || guest.meter().busyMillis() > limits.cpuTimeMs() + CONTENTION_MS) {
      guest.end(
          Bridge.failure("The program computed for more than " + limits.cpuTimeMs() + " ms."));
    }
    if (!guest.hasEnded()) {
      return;
    }
    Long since = cancelled.putIfAbsent(guest, cpu);
    if (since == null) {
      threads.execute(guest::cancel);
    } else if (cpu - since > STOPPING_MS) {
      retire();
      guests.forEach(bystander -> bystander.end(Frame.of(Kind.LOST)));
      Runtime.getRuntime().halt(1);
    }
  }

  /** Only a collection tells what is held from what is garbage. */
  private boolean isHeapFull() {
    if (used() <= limits.memoryBytes() + Limits.ORDINARY_BYTES + Limits.NURSERY_BYTES) {
      return false;
    }
    System.gc();
    return used() > limits.memoryBytes() + Limits.ORDINARY_BYTES;
  }

  private void giveBackMemory() {
    if (used() > limits.memoryBytes()) {
      System.gc();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
