package io.connecta.config;

import static java.util.Objects.requireNonNullElse;

import io.connecta.downstream.JavaKind;
import io.connecta.downstream.mcp.McpKind;
import io.connecta.json.Json;
import io.connecta.provider.Providers;
import io.connecta.testing.Agent;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Generates the JSON Schema that editors complete {@code connecta.yaml} from, as {@link Binder}
 * reads it.
 */
final class ConfigSchema {
  /** The records that the kinds of connector bind from a connector's own keys. */
  private static final List<String> CONNECTOR =
      List.of(
          "config.ConnectorSettings",
          "downstream.FixedHeaders$Given",
          "downstream.mcp.McpKind$Declared",
          "downstream.mcp.McpKind$Negotiating",
          "downstream.mcp.McpKind$Redirecting",
          "downstream.mcp.Command",
          "provider.Account");

  private static final List<String> AUTH =
      List.of(
          "credential.AuthReader$Given",
          "credential.DownstreamAuth$OAuth$Options",
          "credential.DownstreamAuth$ClientCredentials");

  private ConfigSchema() {}

  static ObjectNode generate() throws ClassNotFoundException {
    List<String> types =
        Stream.concat(Stream.of(new McpKind(), new JavaKind()), Providers.kinds().stream())
            .flatMap(kind -> kind.types().stream())
            .sorted()
            .toList();
    ObjectNode auth =
        anyKeysOf(AUTH)
            .set("type", choice(List.of("headers", "credential", "oauth", "client_credentials")));
    auth.setAll(
        (ObjectNode)
            Agent.json(
                "{'resource':{'type':['string','boolean']},'credential':{'type':'object'},'header':{'type':'string'},'scheme':{'type':['string','null']}}"));
    ObjectNode own =
        anyKeysOf(CONNECTOR)
            .set("type", choice(types))
            .set("url", of(URI.class))
            .set("baseUrl", of(URI.class));
    own.set("allowHttp", of(boolean.class))
        .set("auth", open(auth))
        .set("tools", mapOf(of(named("downstream.http.ApiTool"))));

    ObjectNode root =
        Json.object()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", "connecta.yaml")
            .setAll(of(Settings.class));
    root.withObjectProperty("properties")
        .set("connectors", mapOf(open(own).set("required", Json.array().add("type"))))
        .set("mcpServers", mapOf(Json.object().put("type", "object")));
    return root.set("required", Json.array().add("auth"));
  }

  private static ObjectNode of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? mapOf(of(arguments[1]))
          : typed("array").set("items", of(arguments[0]));
    }
    Class<?> target = (Class<?>) type;
    if (target == JsonNode.class || Binder.readerOf(target) != null) {
      // It has several written forms; the keys of its record are offered, and nothing is refused.
      return target == Guide.class || target == BrandingSettings.class
          ? Json.object().set("properties", keysOf(target, false))
          : Json.object();
    }
    if (target.isEnum()) {
      return choice(Binder.constantsOf(target).keySet());
    }
    if (target.isRecord() && target != Secret.class) {
      return typed("object", "null")
          .set("properties", keysOf(target, true))
          .put("additionalProperties", false);
    }
    // Any scalar may be written as a variable, and a text need not be quoted.
    if (target == boolean.class || target == Boolean.class) {
      return typed("boolean", "string");
    }
    return target.isPrimitive() || Number.class.isAssignableFrom(target)
        ? typed("integer", "string")
        : typed("string", "number", "boolean");
  }

  private static ObjectNode keysOf(Class<?> record, boolean described) {
    ObjectNode keys = Json.object();
    for (RecordComponent component : record.getRecordComponents()) {
      ObjectNode schema = described ? of(component.getGenericType()) : Json.object();
      Default fallback = component.getAnnotation(Default.class);
      if (fallback != null) {
        schema.set(
            "default",
            requireNonNullElse(
                Json.tryParse(fallback.value()), StringNode.valueOf(fallback.value())));
      }
      Range range = component.getAnnotation(Range.class);
      if (schema.at("/type/0").asString("").equals("integer")) {
        schema.put("minimum", range == null ? 1 : range.min());
      }
      if (range != null && range.max() < Long.MAX_VALUE) {
        schema.put("maximum", range.max());
      }
      keys.set(component.getName(), schema);
    }
    return keys;
  }

  private static ObjectNode anyKeysOf(List<String> records) throws ClassNotFoundException {
    ObjectNode keys = Json.object();
    for (String record : records) {
      keys.setAll(keysOf(named(record), true));
    }
    return keys;
  }

  private static Class<?> named(String name) throws ClassNotFoundException {
    return Class.forName("io.connecta." + name);
  }

  private static ObjectNode open(ObjectNode keys) {
    return typed("object").set("properties", keys);
  }

  private static ObjectNode mapOf(ObjectNode values) {
    return typed("object", "null").set("additionalProperties", values);
  }

  private static ObjectNode choice(Collection<String> choices) {
    return Json.object().set("enum", Json.array(choices));
  }

  private static ObjectNode typed(String... types) {
    return Json.object().set("type", Json.array(List.of(types)));
  }
}
