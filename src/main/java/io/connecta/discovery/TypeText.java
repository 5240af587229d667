package io.connecta.discovery;

import io.connecta.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * A type in TypeScript's notation. Whatever a downstream wrote enters it through {@link #literal},
 * {@link #key} or {@link #comment}, and so cannot end its quotes or its comment.
 *
 * @param operator the operator at its top, or empty if it has none
 */
record TypeText(String text, String operator) {
  static final TypeText UNKNOWN = of("unknown");
  static final TypeText NEVER = of("never");
  static final TypeText TRUNCATED = UNKNOWN.noting("truncated");

  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_$][A-Za-z0-9_$]*");

  static TypeText of(String text) {
    return new TypeText(text, "");
  }

  static TypeText union(List<TypeText> members) {
    return joined(members, " | ", NEVER);
  }

  static TypeText intersection(List<TypeText> members) {
    return joined(members, " & ", UNKNOWN);
  }

  /** JSON is a TypeScript type too, but for the two line ends that it may leave raw. */
  static String literal(JsonNode value) {
    return Json.text(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029");
  }

  static String key(String name, boolean required) {
    String key = IDENTIFIER.matcher(name).matches() ? name : literal(StringNode.valueOf(name));
    return key + (required ? ": " : "?: ");
  }

  static String comment(String line) {
    return "/* " + line.replace("*/", "*\\/") + " */";
  }

  static TypeText object(List<String> members, boolean typescript) {
    return of(
        members.isEmpty() ? "{}" : "{ " + String.join(typescript ? "; " : ", ", members) + " }");
  }

  TypeText array() {
    return of(grouped() + "[]");
  }

  TypeText noting(String line) {
    return of(grouped() + " " + comment(line));
  }

  String grouped() {
    return operator.isEmpty() ? text : "(" + text + ")";
  }

  private static TypeText joined(List<TypeText> all, String operator, TypeText neutral) {
    List<TypeText> members = all.stream().filter(each -> !each.equals(neutral)).distinct().toList();
    if (members.size() <= 1) {
      return members.isEmpty() ? neutral : members.get(0);
    }
    return new TypeText(
        members.stream()
            .map(member -> member.operator.equals(operator) ? member.text : member.grouped())
            .collect(Collectors.joining(operator)),
        operator);
  }
}
