package io.connecta.invocation;

import static java.util.Objects.requireNonNullElse;

import io.connecta.catalog.CatalogTool;
import io.connecta.connector.Result;
import io.connecta.json.Json;
import io.connecta.json.Part;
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
      value = unwrap(Part.WHOLE);
    }
    return value;
  }

  /** At least this part of the value. */
  JsonNode value(Part part) {
    return value != null ? value : unwrap(part);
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

  private JsonNode unwrap(Part part) {
    return result instanceof Result.Content content
        ? unwrap(content.json(), part)
        : ((Result.Value) result).json();
  }

  private static JsonNode unwrap(ObjectNode result, Part part) {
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
    return requireNonNullElse(Json.tryParse(text, part), StringNode.valueOf(text));
  }
}
