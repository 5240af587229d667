package com.example.inventory;

import io.connecta.connector.Connector;
import io.connecta.connector.Context;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.connector.Result;
import io.connecta.connector.Tool;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A warehouse in memory. A real connector would inject a datasource or a client here. */
@ApplicationScoped
@Named("inventory")
public class InventoryConnector implements Connector {
  private static final Tool GET_STOCK =
      Tool.read(
          "get_stock",
          "Get how many units of a product are in the warehouse.",
          """
          {"type": "object", "required": ["sku"], "additionalProperties": false, "properties": {
            "sku": {"type": "string", "description": "The product's code, such as BOLT-10."}}}""");

  private static final Tool TAKE_STOCK =
      Tool.destructive(
          "take_stock",
          "Take units of a product out of the warehouse.",
          """
          {"type": "object", "required": ["sku", "units"], "additionalProperties": false, "properties": {
            "sku": {"type": "string", "description": "The product's code, such as BOLT-10."},
            "units": {"type": "integer", "minimum": 1, "maximum": 1000, "description": "How many."}}}""");

  /** Guarded by this: calls come from many threads at once. */
  private final Map<String, Integer> stock = new HashMap<>(Map.of("BOLT-10", 120, "NUT-10", 45));

  @Override
  public List<Tool> tools(Context context) {
    return List.of(GET_STOCK, TAKE_STOCK);
  }

  /** By now the gateway has checked the caller's grants, the arguments and a write's approval. */
  @Override
  public synchronized Result call(Tool tool, ObjectNode args, Context context) {
    String sku = args.get("sku").asString();
    Integer units = stock.get(sku);
    if (units == null) {
      throw new Failure(ErrorCode.NOT_FOUND, "No product has this code.");
    }
    if (tool.name().equals(TAKE_STOCK.name())) {
      units -= args.get("units").intValue();
      if (units < 0) {
        throw new Failure(ErrorCode.INVALID_ARGS, "There are not that many units in stock.");
      }
      stock.put(sku, units);
    }
    return Result.of(JsonNodeFactory.instance.objectNode().put("sku", sku).put("units", units));
  }
}
