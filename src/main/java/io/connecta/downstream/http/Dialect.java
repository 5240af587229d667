package io.connecta.downstream.http;

import io.connecta.connector.Failure;
import io.connecta.http.Response;
import io.connecta.json.Json;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** How one API says that something went wrong, where it departs from the usual. */
public interface Dialect {
  Dialect PLAIN = new Dialect() {};

  /** Well above any page of results, and small enough for many calls to hold at once. */
  default int maxResponseBytes() {
    return 8 << 20;
  }

  /** Whether a body reports a failure although its status does not. */
  default boolean refuses(JsonNode body) {
    return false;
  }

  /** The API's own code and words for a failure. */
  default String explain(JsonNode body) {
    return Json.text(body);
  }

  /** Corrects the failure that the status usually stands for. The body is missing if not JSON. */
  default Failure adjust(Failure usual, Response response, JsonNode body, Instant now) {
    return usual;
  }

  /** Says how long to wait, unless {@code Retry-After} already did. */
  static Failure waiting(Failure failure, long millis) {
    return failure.toJson().has("retryAfterMs") ? failure : failure.retryAfter(millis);
  }
}
