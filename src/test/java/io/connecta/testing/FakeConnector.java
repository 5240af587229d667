package io.connecta.testing;

import io.connecta.connector.Connector;
import io.connecta.connector.Context;
import io.connecta.connector.Result;
import io.connecta.connector.Tool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Java connector whose tools a test writes inline, and which remembers their calls. */
public final class FakeConnector implements Connector {
  private static final String ANY = "{\"type\":\"object\"}";

  private final List<Tool> tools = new ArrayList<>();
  private final Map<String, BiFunction<ObjectNode, Context, Result>> handlers = new HashMap<>();
  private final List<Map.Entry<String, ObjectNode>> calls = new CopyOnWriteArrayList<>();

  public FakeConnector tool(Tool tool, BiFunction<ObjectNode, Context, Result> handler) {
    tools.add(tool);
    handlers.put(tool.name(), handler);
    return this;
  }

  public FakeConnector read(String name, Function<ObjectNode, JsonNode> handler) {
    return tool(
        Tool.read(name, "Reads " + name + ".", ANY),
        (args, context) -> Result.of(handler.apply(args)));
  }

  public FakeConnector write(String name, Function<ObjectNode, JsonNode> handler) {
    return tool(
        Tool.write(name, "Writes " + name + ".", ANY),
        (args, context) -> Result.of(handler.apply(args)));
  }

  /** The arguments of every call that reached a tool, in order. */
  public List<ObjectNode> calls(String tool) {
    return calls.stream()
        .filter(call -> call.getKey().equals(tool))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Override
  public List<Tool> tools(Context context) {
    return tools;
  }

  @Override
  public Result call(Tool tool, ObjectNode args, Context context) {
    calls.add(Map.entry(tool.name(), args));
    return handlers.get(tool.name()).apply(args, context);
  }
}
