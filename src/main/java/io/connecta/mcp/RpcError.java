package io.connecta.mcp;

import io.connecta.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request that is answered with a JSON-RPC error instead of a result. */
final class RpcError extends RuntimeException {
  static final int OVERLOADED = -33001;
  static final int SHUTTING_DOWN = -33002;
  static final int TOO_LONG = -33003;

  private static final long serialVersionUID = 1L;

  private final int status;
  private final ObjectNode error;

  RpcError(int status, int code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.error = Json.object().put("code", code).put("message", message);
  }

  static RpcError tooLong() {
    return new RpcError(504, TOO_LONG, "The request ran longer than this server allows.")
        .withData(Json.object().put("code", "request_timeout").put("retryable", false));
  }

  RpcError withData(ObjectNode data) {
    error.set("data", data);
    return this;
  }

  int status() {
    return status;
  }

  ObjectNode toMessage(JsonNode id) {
    return Json.object().put("jsonrpc", "2.0").set("id", id).set("error", error);
  }
}
