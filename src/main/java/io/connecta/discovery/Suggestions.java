package io.connecta.discovery;

import io.connecta.catalog.Catalog;
import io.connecta.catalog.View;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Finds the tools that a mistyped name may have meant. */
final class Suggestions {
  private static final int MAX_SUGGESTIONS = 3;

  /** The longest name that MCP recommends. */
  private static final int MAX_NAME_CHARS = 128;

  /** The share of their letter pairs that two names must have in common. */
  private static final double NEAR = 0.5;

  private Suggestions() {}

  /** Addresses within the view, nearest first. */
  static List<String> near(String name, Catalog catalog, View view) {
    if (name.length() > MAX_NAME_CHARS) {
      return List.of();
    }
    int[] wanted = pairs(name);
    return catalog.tools().stream()
        .filter(tool -> tool.name().length() <= MAX_NAME_CHARS && view.allows(tool))
        .map(tool -> new Candidate(tool.address(), likeness(wanted, pairs(tool.name()))))
        .filter(candidate -> candidate.likeness() >= NEAR)
        .sorted(Comparator.comparingDouble(Candidate::likeness).reversed())
        .limit(MAX_SUGGESTIONS)
        .map(Candidate::address)
        .toList();
  }

  /** Dice's coefficient, which forgives swapped words as well as slips of the finger. */
  private static double likeness(int[] one, int[] other) {
    int shared = 0;
    for (int i = 0, j = 0; i < one.length && j < other.length; ) {
      int order = Integer.compare(one[i], other[j]);
      shared += order == 0 ? 1 : 0;
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return 2.0 * shared / (one.length + other.length);
  }

  private static int[] pairs(String name) {
    String spaced = " " + String.join(" ", Words.of(name)) + " ";
    int[] pairs = new int[spaced.length() - 1];
    Arrays.setAll(pairs, i -> spaced.charAt(i) << Character.SIZE | spaced.charAt(i + 1));
    Arrays.sort(pairs);
    return pairs;
  }

  private record Candidate(String address, double likeness) {}
}
