package io.connecta.cli;

import java.util.List;

/** The commands that talk to a running gateway. */
final class RemoteCommands {
  private RemoteCommands() {}

  static List<Object> all() {
    return List.of(
        new Doctor(), new SearchCommand(), new CallCommand(), new RunCommand(), new ToolsCommand());
  }
}
