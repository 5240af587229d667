package io.connecta.invocation;

import static java.util.Objects.requireNonNullElse;

import io.connecta.activity.Event;
import io.connecta.catalog.Address;
import io.connecta.catalog.Scope;
import io.connecta.connector.Failure;
import io.connecta.credential.Credentials;
import io.connecta.json.Json;
import io.connecta.json.Text;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import tools.jackson.databind.node.ObjectNode;

/** Adds to a failure the call that would repair it. Hints never repeat arguments. */
@Service
public final class Recovery {
  private final Credentials credentials;

  @Inject
  Recovery(Credentials credentials) {
    this.credentials = credentials;
  }

  public Failure hint(Failure failure, Scope scope, String text, Event.Source source) {
    Address address = requireNonNullElse(Address.parse(text), new Address("", text));
    String connector = address.connector();
    boolean direct =
        source == Event.Source.CALL_TOOL || source == Event.Source.CALL_DESTRUCTIVE_TOOL;
    return switch (failure.code()) {
      case UNKNOWN_ADDRESS, UNKNOWN_TOOL ->
          failure.with(
              "nextAction", search(scope, address, direct, "Find the tool's exact address."));
      case INVALID_ARGS ->
          about(failure, connector, text)
              .with("nextAction", search(scope, address, direct, "Read the tool's input schema."))
              .with("retry", "Correct the arguments, then make the call again.");
      case DESTRUCTIVE_TOOL_REQUIRES_APPROVAL ->
          failure.with(
              "nextAction",
              action("call_destructive_tool", Json.object().put("address", text))
                  .put("purpose", "Send the same args there, so that a person can approve them."));
      case AUTH_REQUIRED ->
          about(failure, connector, text)
              .with("recovery", credentials.recovery(connector))
              .with(
                  "nextAction",
                  action("authorize_connector", Json.object().put("connector", connector))
                      .put(
                          "operatorHandoff",
                          "Give the person the link or instructions that it returns. Never ask for a secret."))
              .with("retry", "Make the call again once the person has connected.");
      default -> failure;
    };
  }

  static ObjectNode action(String tool, ObjectNode arguments) {
    return Json.object().put("tool", tool).set("arguments", arguments);
  }

  private static Failure about(Failure failure, String connector, String address) {
    return failure.with("connector", connector).with("operation", Failure.quote(address));
  }

  private static ObjectNode search(Scope scope, Address address, boolean direct, String purpose) {
    String name = address.tool().isEmpty() ? address.connector() : address.tool();
    String words =
        Text.cut(name, Failure.MAX_QUOTED_BYTES).replaceAll("[^\\p{L}\\p{M}\\p{N}]+", " ");
    ObjectNode arguments = Json.object().put("query", words.strip());
    if (scope.view().mount(address.connector()) != null) {
      arguments.put("connector", address.connector());
    }
    arguments.put("includeSchemas", "compact");
    ObjectNode action =
        direct
            ? action("search_tools", arguments)
            : Json.object().put("function", "connecta.search").set("arguments", arguments);
    return action.put("purpose", purpose);
  }
}
