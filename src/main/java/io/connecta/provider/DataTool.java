package io.connecta.provider;

import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.downstream.http.Call;
import io.connecta.downstream.http.Endpoint;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A tool of a manifest: a request, and a projection of the answer. */
public final class DataTool {
  private final String name;
  private final boolean hatch;
  private final Endpoint endpoint;
  private final Shapes.Projection projection;

  DataTool(String name, boolean hatch, Endpoint endpoint, Shapes.Projection projection) {
    this.name = name;
    this.hatch = hatch;
    this.endpoint = endpoint;
    this.projection = projection;
  }

  public String name() {
    return name;
  }

  public boolean isHatch() {
    return hatch;
  }

  public Call request(ObjectNode args) {
    return endpoint.request(args);
  }

  public JsonNode project(JsonNode answer, ObjectNode args) {
    JsonNode result = projection.apply(answer, args);
    if (!result.isObject()) {
      throw new Failure(
          ErrorCode.RESULT_PROCESSING_FAILED,
          "The call succeeded, but the answer lacks the object that the provider documents.");
    }
    return result;
  }

  public static boolean isRaw(ObjectNode args) {
    return args.path("raw").booleanValue(false);
  }
}
