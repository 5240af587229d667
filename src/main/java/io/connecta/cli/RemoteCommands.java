package io.connecta.cli;

import java.util.List;

/** The commands that talk to a running gateway. */
final class RemoteCommands {
  private RemoteCommands() {}

  static List<Object> all() {
    return List.of();
  }
}
