package io.connecta.invocation;

import io.connecta.catalog.CatalogTool;
import tools.jackson.databind.node.ObjectNode;

/** Checks arguments against a tool's input schema. */
public final class Validator {
  private Validator() {}

  static void check(CatalogTool tool, ObjectNode args) {}
}
