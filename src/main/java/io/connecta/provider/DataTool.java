package io.connecta.provider;

import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.connector.Tool;
import io.connecta.downstream.http.Call;
import io.connecta.downstream.http.Endpoint;
import io.connecta.downstream.http.Hatch;
import io.connecta.downstream.http.Operation;
import io.connecta.downstream.http.Template;
import io.connecta.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A tool of a manifest: a request, and a projection of the answer. */
public final class DataTool {
  private static final String HATCH = "hatch";

  private final Tool definition;
  private final Inputs inputs;
  private final @Nullable Endpoint endpoint;
  private final Shapes.Projection projection;

  DataTool(String name, JsonNode entry, Vocabulary words) {
    Effect effect = Effect.of(entry);
    String line = words.expand(entry.get(effect.key()).stringValue());
    Template template = line.equals(HATCH) ? null : new Template(line);
    Shapes.Shape result = words.shapes().result(entry.required("result"));
    inputs = new Inputs(entry, template == null ? List.of() : template.pathArguments(), words);
    endpoint = template == null ? null : template.taking(inputs.parameters(template));
    projection = result.projection();
    definition =
        new Tool(
            name,
            entry.required("description").stringValue(),
            inputs.schema(),
            result.schema(),
            effect.annotations());
  }

  public String name() {
    return definition.name();
  }

  public boolean isHatch() {
    return endpoint == null;
  }

  public Call request(ObjectNode args) {
    return endpoint == null ? Hatch.request(args) : endpoint.request(args);
  }

  /** A write has succeeded even if the provider says no more about it; a read has not. */
  public JsonNode project(JsonNode answer, ObjectNode args) {
    JsonNode result = projection.apply(answer, args);
    if (!result.isObject() && definition.isRead()) {
      throw new Failure(
          ErrorCode.CONNECTOR_CALL_FAILED,
          "The provider's answer lacks the object that was asked for.");
    }
    return result.isObject() ? result : Json.object();
  }

  public static boolean isRaw(ObjectNode args) {
    return args.path("raw").booleanValue(false);
  }

  Operation runBy(HttpProvider provider) {
    return new Operation(definition, (args, api) -> provider.run(this, inputs.complete(args), api));
  }

  /** A tool's request stands under the key that says what it does. */
  private enum Effect {
    READ,
    ADDITIVE,
    DESTRUCTIVE;

    static Effect of(JsonNode tool) {
      return Arrays.stream(values())
          .filter(effect -> tool.has(effect.key()))
          .findFirst()
          .orElseThrow();
    }

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    ObjectNode annotations() {
      return Json.object()
          .put("readOnlyHint", this == READ)
          .put("destructiveHint", this == DESTRUCTIVE);
    }
  }
}
