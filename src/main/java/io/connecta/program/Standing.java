package io.connecta.program;

import java.util.HashSet;
import java.util.Set;

/**
 * What the gate knows of a run, and carries over a pause.
 *
 * @param passed how many writes the gate has let through
 * @param approvedTools the addresses approved for the rest of the run
 * @param usedPersonal whether the run has called a personal connector
 */
record Standing(int passed, Writes writes, Set<String> approvedTools, boolean usedPersonal) {
  static final Standing NEW = new Standing(0, Writes.NONE, Set.of(), false);

  Standing with(Writes other) {
    return new Standing(passed, other, approvedTools, usedPersonal);
  }

  Standing approving(String address) {
    Set<String> tools = new HashSet<>(approvedTools);
    tools.add(address);
    return new Standing(passed, writes, tools, usedPersonal);
  }
}
