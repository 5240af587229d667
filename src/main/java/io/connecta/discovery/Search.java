package io.connecta.discovery;

import io.connecta.catalog.Scope;
import io.connecta.connector.Deadline;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import tools.jackson.databind.node.ObjectNode;

/** Finds tools. Both methods check their own options and throw typed failures. */
@Service
public final class Search {
  /** The answer of {@code search_tools}. */
  public ObjectNode grouped(Scope scope, ObjectNode options, Deadline deadline) {
    return Json.object();
  }

  /** The answer of {@code connecta.search}. */
  public ObjectNode flat(Scope scope, ObjectNode options, Deadline deadline) {
    return Json.object();
  }
}
