package io.connecta.discovery;

import static java.util.Objects.requireNonNullElse;

import io.connecta.catalog.Address;
import io.connecta.catalog.Catalog;
import io.connecta.catalog.Scope;
import io.connecta.connector.Deadline;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.json.Json;
import io.connecta.json.Options;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes tools whose addresses are known. As in {@link Search}, the tools are written JSON. */
@Service
public final class Descriptions {
  private final Rows rows;

  @Inject
  Descriptions(Rows rows) {
    this.rows = rows;
  }

  /** The answer of {@code connecta.describe}. One bad address fails only its own entry. */
  public ObjectNode describe(Scope scope, ObjectNode options, Deadline deadline) {
    Options in = new Options(options);
    Style style =
        new Style(
            Style.Use.DESCRIBE,
            requireNonNullElse(Format.read(in, "format"), Format.COMPACT),
            in.flag("fullDescriptions", false),
            false);
    ObjectNode answer = Json.object();
    ArrayNode tools = answer.putArray("tools");
    // A catalog that fails is asked once, however many of its tools are wanted.
    Map<String, Failure> failed = new HashMap<>();
    for (JsonNode entry : addresses(in)) {
      String address = entry.stringValue("");
      String connector =
          requireNonNullElse(Address.parse(address), new Address("", "")).connector();
      Failure failure = failed.get(connector);
      try {
        tools.add(
            failure == null
                ? rows.of(scope.resolve(address, deadline), scope, style)
                : failedEntry(address, failure));
      } catch (Failure fresh) {
        switch (fresh.code()) {
          case UNKNOWN_ADDRESS, UNKNOWN_TOOL ->
              tools.add(failedEntry(address, withHints(fresh, scope, address, deadline)));
          case RESULT_TOO_LARGE -> throw fresh;
          default -> {
            failed.put(connector, fresh);
            tools.add(failedEntry(address, fresh));
          }
        }
      }
    }
    Rows.written(answer, style);
    return answer;
  }

  private static JsonNode addresses(Options in) {
    if (!in.has("addresses")) {
      return Json.array().add(in.requiredText("address"));
    }
    if (in.has("address")) {
      throw Options.refusal("address", "oneOf", "left out when addresses is given");
    }
    JsonNode addresses = in.json().get("addresses");
    if (!addresses.isArray()) {
      throw Options.refusal("addresses", "type", "an array of strings");
    }
    if (addresses.isEmpty() || addresses.size() > Rows.MAX_ROWS) {
      throw Options.refusal(
          "addresses",
          addresses.isEmpty() ? "minItems" : "maxItems",
          "1 to " + Rows.MAX_ROWS + " addresses");
    }
    return addresses;
  }

  private static Failure withHints(Failure failure, Scope scope, String text, Deadline deadline) {
    Failure hinted =
        failure.with(
            "nextAction",
            Search.action(scope.view(), text, false, "Find the tool's exact address."));
    Address address = Address.parse(text);
    if (address == null || failure.code() != ErrorCode.UNKNOWN_TOOL) {
      return hinted;
    }
    Catalog catalog = scope.catalog(scope.mount(address.connector()), deadline);
    List<String> near = Suggestions.near(address.tool(), catalog, scope.view());
    return near.isEmpty() ? hinted : hinted.with("suggestions", Json.array(near));
  }

  private static ObjectNode failedEntry(String address, Failure failure) {
    return Json.object()
        .put("address", Failure.quote(address))
        .put("error", failure.getMessage())
        .set("errorDetails", failure.toJson());
  }
}
