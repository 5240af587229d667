package io.connecta.invocation;

import static java.util.Objects.requireNonNullElse;

import io.connecta.catalog.CatalogTool;
import io.connecta.connector.Result;
import io.connecta.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A call that succeeded. */
public final class Outcome {
  private final CatalogTool tool;
  private final Result result;
  private @Nullable JsonNode value;
  private boolean truncated;

  Outcome(CatalogTool tool, Result result) {
    this.tool = tool;
    this.result = result;
  }

  public CatalogTool tool() {
    return tool;
  }

  /** The unwrapped value: what value mode and programs get. */
  public JsonNode value() {
    if (value == null) {
      value = unwrap(Json.ALL);
    }
    return value;
  }

  /** At least so many members of each part of the value: a whole tree is ten times its text. */
  JsonNode sample(int width) {
    return value != null ? value : unwrap(width);
  }

  Result result() {
    return result;
  }

  void markTruncated() {
    truncated = true;
  }

  boolean isTruncated() {
    return truncated;
  }

  private JsonNode unwrap(int width) {
    return result instanceof Result.Content content
        ? unwrap(content.json(), width)
        : ((Result.Value) result).json();
  }

  private static JsonNode unwrap(ObjectNode result, int width) {
    if (result.hasNonNull("structuredContent")) {
      return result.get("structuredContent");
    }
    List<String> texts = new ArrayList<>();
    for (JsonNode block : result.path("content")) {
      if (!Blocks.isText(block)) {
        return result;
      }
      texts.add(block.get("text").stringValue());
    }
    if (texts.isEmpty()) {
      return result;
    }
    String text = texts.size() == 1 ? texts.get(0) : String.join("\n", texts);
    return requireNonNullElse(Json.tryParse(text, width), StringNode.valueOf(text));
  }
}
