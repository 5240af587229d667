package io.connecta.artifact;

import io.connecta.json.Json;
import io.connecta.json.Text;
import io.connecta.testing.Agent;
import io.connecta.testing.Reply;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Shorthand for calling the artifact tools. */
record Pages(Agent agent) {
  static final String ON = "artifacts: { enabled: true }\n";
  static final String ROOT = "<!doctype html><div id=\"artifact-root\"></div>";

  /** Names and values in turn. A value is JSON, a string, a number or a flag. */
  static ObjectNode args(Object... pairs) {
    ObjectNode args = Json.object();
    for (int i = 0; i < pairs.length; i += 2) {
      args.set(
          (String) pairs[i],
          pairs[i + 1] instanceof JsonNode json ? json : Json.MAPPER.valueToTree(pairs[i + 1]));
    }
    return args;
  }

  Reply read(String tool, Object... pairs) {
    return agent.tool("call_tool", args("address", "artifacts." + tool, "args", args(pairs)));
  }

  Reply write(String tool, Object... pairs) {
    return agent.tool(
        "call_destructive_tool", args("address", "artifacts." + tool, "args", args(pairs)));
  }

  /** Creates a page under a new id, and returns that. */
  String create(String kind, String source, JsonNode documents) {
    String id = Text.randomId();
    write(
            "create_artifact",
            "id",
            id,
            "title",
            "A page",
            "kind",
            kind,
            "source",
            source,
            "documents",
            documents)
        .value();
    return id;
  }

  String create(String markdown) {
    return create("markdown", markdown, Json.object());
  }

  JsonNode get(String id) {
    return read("get_artifact", "id", id).value();
  }

  JsonNode document(String id, String name) {
    return read("get_document", "id", id, "name", name).value();
  }

  Reply set(String id, String name, int base, JsonNode value) {
    return write(
        "set_documents",
        "id",
        id,
        "documents",
        args(name, args("baseVersion", base, "value", value)));
  }

  Reply patch(String id, int base, String... findsAndReplacements) {
    ArrayNode edits = Json.array();
    for (int i = 0; i < findsAndReplacements.length; i += 2) {
      edits.add(args("find", findsAndReplacements[i], "replace", findsAndReplacements[i + 1]));
    }
    return write("patch_artifact", "id", id, "baseVersion", base, "edits", edits);
  }

  Reply archive(String id) {
    return write("archive_artifact", "id", id, "baseRevision", get(id).path("revision"));
  }

  /** Refreshes the document {@code data}. */
  Reply setRefresh(String id, String schedule, int base, String program) {
    return write(
        "set_refresh",
        "id",
        id,
        "document",
        "data",
        "program",
        program,
        "schedule",
        schedule,
        "baseVersion",
        base);
  }

  JsonNode runRefresh(String id) {
    return write("run_refresh", "id", id).value();
  }

  JsonNode refresh(String id) {
    return read("get_refresh", "id", id).value();
  }
}
