package io.connecta.console;

import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** The gateway's snapshot. */
@Service
@Path("status")
public class StatusResource {
  @GET
  public Response status() {
    return Response.ok(Json.bytes(Json.object().put("status", "ok")), "application/json").build();
  }
}
