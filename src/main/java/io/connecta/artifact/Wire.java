package io.connecta.artifact;

import io.connecta.connector.Caller;
import io.connecta.json.Json;
import java.time.Instant;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** How constants and times are written in arguments and results. */
final class Wire {
  private Wire() {}

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Reads a name that the tool's schema has already checked. */
  static <E extends Enum<E>> E constant(Class<E> type, String name) {
    return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
  }

  static String time(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).toString();
  }

  static ObjectNode actor(Caller.Actor actor) {
    ObjectNode json = Json.object().put("kind", actor.kind()).put("id", actor.id());
    return actor.namespace() == null ? json : json.put("namespace", actor.namespace());
  }
}
