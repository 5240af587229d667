package io.connecta.discovery;

import io.connecta.json.Json;
import io.connecta.json.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The one walk that turns a JSON Schema into a compact or a TypeScript type. It takes any JSON:
 * what it does not understand is {@code unknown}.
 */
final class SchemaWalk {
  private static final int MAX_LEVELS = 4;
  private static final int MAX_VISITS = 2_000;

  /** Arrays, unions and references add no level, so the stack needs a bound of its own. */
  private static final int MAX_NESTING = 32;

  /** Far past any budget. References can repeat one long text until the heap is full. */
  private static final int MAX_CHARS = 65_536;

  private final References references;
  private final boolean typescript;
  private final Rendering.Detail detail;
  private final Set<JsonNode> path = References.visited();
  private int visits;
  private long chars;
  private boolean lost;

  private SchemaWalk(JsonNode root, boolean typescript, Rendering.Detail detail) {
    this.references = new References(root);
    this.typescript = typescript;
    this.detail = detail;
  }

  /** Null for a schema that is too much work. */
  static @Nullable Rendering render(JsonNode root, boolean typescript, Rendering.Detail detail) {
    SchemaWalk walk = new SchemaWalk(root, typescript, detail);
    TypeText type = walk.visit(root, 0);
    return walk.isSpent() ? null : new Rendering(type.text(), walk.lost);
  }

  private TypeText visit(JsonNode schema, int level) {
    visits++;
    if (!schema.booleanValue(true) || acceptsAnything(schema.path("not"))) {
      return TypeText.NEVER;
    }
    if (isSpent() || path.size() >= MAX_NESTING) {
      return truncated();
    }
    path.add(schema);
    TypeText type = composed(schema, level);
    path.remove(schema);
    if (schema.path("nullable").booleanValue(false)) {
      type = TypeText.union(List.of(type, TypeText.of("null")));
    }
    if (detail.constraints()) {
      type = constrained(type, Constraints.of(schema));
    }
    if (Constraints.isConditional(schema)) {
      lost = true;
      return type.noting("conditional");
    }
    return type;
  }

  /** Every keyword of a schema holds at once, so its own shape is one part among the others. */
  private TypeText composed(JsonNode schema, int level) {
    List<TypeText> parts = new ArrayList<>();
    if (schema.path("$ref").isString()) {
      parts.add(reference(charged(schema.get("$ref").stringValue()), level));
    }
    parts.addAll(each(schema.path("allOf"), member -> visit(member, level)));
    for (String keyword : List.of("oneOf", "anyOf")) {
      if (!schema.path(keyword).isEmpty()) {
        parts.add(TypeText.union(each(schema.get(keyword), member -> visit(member, level))));
      }
    }
    boolean onlySaysObject =
        schema.path("type").stringValue("").equals("object")
            && schema.path("properties").isEmpty()
            && schema.path("required").isEmpty();
    if (parts.isEmpty() || !onlySaysObject) {
      parts.add(0, own(schema, level));
    }
    return TypeText.intersection(parts);
  }

  private TypeText reference(String reference, int level) {
    JsonNode target = references.target(reference);
    if (!target.isMissingNode() && !path.contains(target)) {
      return visit(target, level);
    }
    return typescript
        ? TypeText.UNKNOWN.noting(target.isMissingNode() ? "unresolved" : "recursive")
        : TypeText.of(References.name(reference));
  }

  private TypeText own(JsonNode schema, int level) {
    if (schema.has("const")) {
      return literals(Json.array().add(schema.get("const")));
    }
    if (schema.path("enum").isArray()) {
      return literals(schema.get("enum"));
    }
    JsonNode type = schema.path("type");
    if (type.isArray() && !type.isEmpty()) {
      visits += type.size();
      return TypeText.union(each(type, name -> named(name.stringValue(""), schema, level)));
    }
    return named(type.stringValue(implied(schema)), schema, level);
  }

  private TypeText named(String type, JsonNode schema, int level) {
    return switch (type) {
      case "object" -> object(schema, level);
      case "array" -> array(schema, level);
      case "integer" -> TypeText.of(typescript ? "number" : type);
      case "string", "number", "boolean", "null" -> TypeText.of(type);
      default -> TypeText.UNKNOWN;
    };
  }

  private TypeText object(JsonNode schema, int level) {
    JsonNode properties = schema.path("properties");
    JsonNode others = schema.path("additionalProperties");
    boolean typedOthers = others.isObject() && !others.isEmpty();
    int keys = properties.size() + schema.path("required").size();
    if (keys == 0 && !typedOthers) {
      boolean open = others.isMissingNode() ? !properties.isObject() : others.booleanValue(true);
      return TypeText.of(typescript && open ? "Record<string, unknown>" : "{}");
    }
    if (level == MAX_LEVELS) {
      return truncated();
    }
    chars += keys;
    List<TypeText> parts = new ArrayList<>();
    if (keys > 0) {
      SchemaKeys own = SchemaKeys.own(schema);
      List<String> members =
          each(
              own.requiredFirst(),
              key -> member(key, own.required().contains(key), properties.path(key), level + 1));
      parts.add(TypeText.object(members, typescript));
    }
    if (typedOthers) {
      parts.add(TypeText.of("Record<string, " + visit(others, level + 1).text() + ">"));
    }
    return TypeText.intersection(parts);
  }

  private String member(String key, boolean required, JsonNode schema, int level) {
    String member = TypeText.key(charged(key), required) + visit(schema, level).text();
    if (detail.descriptionChars() == 0) {
      return member;
    }
    JsonNode described =
        schema.has("description") ? schema : references.target(schema.path("$ref").stringValue(""));
    String description = described.path("description").stringValue("");
    String line = Prose.line(charged(description), detail.descriptionChars());
    return line.isEmpty() ? member : member + " " + TypeText.comment(line);
  }

  private TypeText array(JsonNode schema, int level) {
    // Before 2020-12, a tuple was a list in items.
    boolean old = schema.path("items").isArray();
    JsonNode first = schema.path(old ? "items" : "prefixItems");
    JsonNode rest = schema.path(old ? "additionalItems" : "items");
    if (first.isEmpty()) {
      return visit(rest, level).array();
    }
    List<String> items = each(first, item -> visit(item, level).text());
    if (rest.isObject() || rest.booleanValue(false)) {
      items.add("..." + visit(rest, level).array().text());
    }
    return TypeText.of("[" + String.join(", ", items) + "]");
  }

  /** Whole values, as many as fit. */
  private TypeText literals(JsonNode values) {
    List<TypeText> kept = new ArrayList<>();
    TypeText omitted = omitted(values.size());
    int bytes = 0;
    int beforeOmitted = 0;
    for (JsonNode value : values) {
      String literal = charged(TypeText.literal(value));
      bytes += Text.byteLength(kept.isEmpty() ? literal : " | " + literal);
      if (bytes > detail.partBytes()) {
        lost = true;
        kept.subList(beforeOmitted, kept.size()).clear();
        kept.add(omitted(values.size() - kept.size()));
        break;
      }
      kept.add(TypeText.of(literal));
      if (bytes + " | ()".length() + omitted.text().length() <= detail.partBytes()) {
        beforeOmitted = kept.size();
      }
    }
    return TypeText.union(kept);
  }

  private TypeText constrained(TypeText type, List<String> constraints) {
    String kept = "";
    for (String constraint : constraints) {
      String longer = (kept.isEmpty() ? "" : kept + "; ") + charged(constraint);
      if (Text.byteLength(" " + TypeText.comment(longer)) <= detail.partBytes()) {
        kept = longer;
      } else {
        lost = true;
      }
    }
    return kept.isEmpty() ? type : type.noting(kept);
  }

  private <T, R> List<R> each(Iterable<T> all, Function<T, R> render) {
    List<R> rendered = new ArrayList<>();
    for (T one : all) {
      if (isSpent()) {
        break;
      }
      rendered.add(render.apply(one));
    }
    return rendered;
  }

  private String charged(String text) {
    chars += text.length();
    return text;
  }

  private boolean isSpent() {
    return visits > MAX_VISITS || chars > MAX_CHARS;
  }

  private TypeText truncated() {
    lost = true;
    return TypeText.TRUNCATED;
  }

  private static TypeText omitted(int count) {
    return TypeText.UNKNOWN.noting(
        count + " enum " + (count == 1 ? "value" : "values") + " omitted");
  }

  private static boolean acceptsAnything(JsonNode schema) {
    return schema.booleanValue(false) || (schema.isObject() && schema.isEmpty());
  }

  private static String implied(JsonNode schema) {
    if (schema.has("items") || schema.has("prefixItems")) {
      return "array";
    }
    return schema.has("properties")
            || schema.path("required").isArray()
            || schema.path("additionalProperties").isObject()
        ? "object"
        : "";
  }
}
