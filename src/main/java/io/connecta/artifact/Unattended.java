package io.connecta.artifact;

import io.connecta.catalog.Scope;
import io.connecta.catalog.Scopes;
import io.connecta.connector.Caller;
import io.connecta.connector.Deadline;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.identity.Directory;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import io.connecta.program.Programs;
import jakarta.inject.Inject;
import tools.jackson.databind.node.ObjectNode;

/** Runs a refresh program as its owner, with what that owner may do today. */
@Service
final class Unattended {
  private final Directory directory;
  private final Scopes scopes;
  private final Programs programs;

  @Inject
  Unattended(Directory directory, Scopes scopes, Programs programs) {
    this.directory = directory;
    this.scopes = scopes;
    this.programs = programs;
  }

  /**
   * Answers as {@code execute_code} does, with {@code result} or {@code error}, and {@code logs}.
   */
  ObjectNode run(Refresh.Program program, Deadline deadline) {
    try {
      return programs.refresh(scopeOf(program), program.source(), deadline).body();
    } catch (Failure failure) {
      return Json.object().set("error", failure.toJson());
    }
  }

  private Scope scopeOf(Refresh.Program program) {
    Caller owner = directory.current(program.owner());
    Scope scope = owner == null ? null : scopes.open(owner, program.pool());
    if (scope == null || !scope.view().allows(Artifacts.ID, "set_refresh", false)) {
      throw new Failure(
          ErrorCode.UNKNOWN_TOOL,
          "Whoever set this refresh may no longer use artifacts.set_refresh, or has not been seen"
              + " for too long. Call set_refresh to take it over.");
    }
    return scope;
  }
}
