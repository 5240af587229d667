package io.connecta.discovery;

import io.connecta.catalog.CatalogTool;
import io.connecta.lifecycle.Service;
import tools.jackson.databind.JsonNode;

/** Learns the key names and broad types that reads return. */
@Service
public final class ObservedShapes {
  /** Called for a successful read without a declared output schema. Never throws. */
  public void observe(CatalogTool tool, String owner, JsonNode value) {}
}
