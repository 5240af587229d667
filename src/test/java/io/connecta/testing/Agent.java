package io.connecta.testing;

import io.connecta.json.Json;
import tools.jackson.databind.JsonNode;

/**
 * Calls the eight tools as a model would. JSON is given as text, with {@code '} for quotes if
 * handy.
 */
public interface Agent {
  Reply tool(String name, JsonNode arguments);

  default Reply tool(String name, String arguments) {
    return tool(name, json(arguments));
  }

  default Reply call(String address, String args) {
    return tool("call_tool", Json.object().put("address", address).set("args", json(args)));
  }

  default Reply write(String address, String args) {
    return tool(
        "call_destructive_tool", Json.object().put("address", address).set("args", json(args)));
  }

  default Reply search(String options) {
    return tool("search_tools", options);
  }

  default Reply run(String code) {
    return tool("execute_code", Json.object().put("code", code));
  }

  /** Approves the write at which a program paused. */
  default Reply resume(Reply paused) {
    return tool("resume_execution", paused.value().at("/paused/nextAction/arguments"));
  }

  /** Parses JSON in which single quotes stand for double ones, unless it has double ones. */
  static JsonNode json(String text) {
    return Json.parse(text.contains("\"") ? text : text.replace('\'', '"'));
  }
}
