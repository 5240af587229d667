package io.connecta.connector;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a successful call returns. */
public sealed interface Result {
  static Result of(JsonNode value) {
    return new Value(value);
  }

  /** Any JSON value. */
  record Value(JsonNode json) implements Result {}

  /**
   * An MCP {@code tools/call} result, with {@code content} and perhaps {@code structuredContent}.
   */
  record Content(ObjectNode json) implements Result {}
}
