package io.connecta.discovery;

import io.connecta.catalog.Scope;
import io.connecta.connector.Deadline;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import tools.jackson.databind.node.ObjectNode;

/** Describes tools whose addresses are known. */
@Service
public final class Descriptions {
  /** The answer of {@code connecta.describe}. */
  public ObjectNode describe(Scope scope, ObjectNode options, Deadline deadline) {
    return Json.object();
  }
}
