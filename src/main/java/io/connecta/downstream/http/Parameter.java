package io.connecta.downstream.http;

import io.connecta.json.Json;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * How an argument travels.
 *
 * @param name what the API calls it
 * @param convert makes the value to send; a missing node sends nothing
 */
public record Parameter(String name, Place place, UnaryOperator<JsonNode> convert) {
  public enum Place {
    QUERY,
    HEADER,
    /** A field of the JSON body. */
    BODY,
    WHOLE_BODY,
    /** It fills a placeholder, or is not sent at all. */
    NONE
  }

  /** To a schema {@code 5.0} is an integer, but to many servers it is not. */
  public static UnaryOperator<JsonNode> conversionFor(JsonNode schema) {
    JsonNode type = schema.path("type");
    boolean integer =
        (type.isArray() ? type.valueStream() : Stream.of(type))
            .anyMatch(each -> each.asString("").equals("integer"));
    UnaryOperator<JsonNode> items =
        schema.has("items") ? conversionFor(schema.get("items")) : UnaryOperator.identity();
    return value -> {
      if (value.isArray()) {
        return Json.array().addAll(value.valueStream().map(items).toList());
      }
      return integer && value.isFloatingPointNumber() && value.canConvertToExactIntegral()
          ? JsonNodeFactory.instance.numberNode(value.bigIntegerValue())
          : value;
    };
  }
}
