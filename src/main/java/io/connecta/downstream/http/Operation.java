package io.connecta.downstream.http;

import io.connecta.connector.Tool;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One tool of an HTTP API. */
public record Operation(Tool tool, Handler handler) {
  public interface Handler {
    JsonNode run(ObjectNode args, Session api);
  }
}
