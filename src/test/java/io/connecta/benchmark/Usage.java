package io.connecta.benchmark;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What Linux has counted so far for a process and its descendants.
 *
 * @param cpuMs the CPU time of each thread that compiles, and of each whole process, by its folder
 */
record Usage(Map<Path, Long> cpuMs, Map<Path, Long> compilerMs, long residentBytes) {
  static final Usage NONE = new Usage(Map.of(), Map.of(), 0);

  /** /proc counts in hundredths of a second on every architecture that has a JDK. */
  private static final int TICK_MS = 10;

  static Usage of(ProcessHandle root) {
    Map<Path, Long> cpu = new HashMap<>();
    Map<Path, Long> compilers = new HashMap<>();
    long resident = 0;
    for (ProcessHandle process : Stream.concat(Stream.of(root), root.descendants()).toList()) {
      Path folder = Path.of("/proc/" + process.pid());
      cpu.put(folder, cpuMs(read(folder.resolve("stat"))));
      for (String thread :
          requireNonNullElse(folder.resolve("task").toFile().list(), new String[0])) {
        Path file = folder.resolve("task/" + thread + "/stat");
        String stat = read(file);
        if (stat.contains(" CompilerThre")) {
          compilers.put(file, cpuMs(stat));
        }
      }
      resident +=
          read(folder.resolve("status"))
              .lines()
              .filter(line -> line.startsWith("VmRSS:"))
              .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
    }
    return new Usage(cpu, compilers, resident);
  }

  long cpuMsSince(Usage before) {
    return growth(before.cpuMs, cpuMs);
  }

  long compilerMsSince(Usage before) {
    return growth(before.compilerMs, compilerMs);
  }

  private static long growth(Map<Path, Long> before, Map<Path, Long> after) {
    return after.entrySet().stream()
        .mapToLong(each -> Math.max(0, each.getValue() - before.getOrDefault(each.getKey(), 0L)))
        .sum();
  }

  /** User and system time are the twelfth and thirteenth fields after the name: see proc(5). */
  private static long cpuMs(String stat) {
    return TICK_MS
        * Arrays.stream(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" "))
            .skip(11)
            .limit(2)
            .mapToLong(Long::parseLong)
            .sum();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException endedMeanwhile) {
      return "";
    }
  }
}
