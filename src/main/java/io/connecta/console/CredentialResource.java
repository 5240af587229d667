package io.connecta.console;

import io.connecta.connector.Failure;
import io.connecta.console.ManagedConnectors.Managed;
import io.connecta.credential.Credentials;
import io.connecta.credential.Slot;
import io.connecta.credential.SlotKeeper;
import io.connecta.downstream.CredentialTest;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.*;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Saves, tests and removes the credential in a connector's slot. No answer holds a value. */
@Service
@Path("ui/credentials/{id}")
public class CredentialResource {
  private final OperatorApi api;
  private final ManagedConnectors connectors;
  private final Credentials credentials;

  @Inject
  public CredentialResource(
      OperatorApi api, ManagedConnectors connectors, Credentials credentials) {
    this.api = api;
    this.connectors = connectors;
    this.credentials = credentials;
  }

  @PUT
  public Response save(@PathParam("id") String id, @Context HttpServletRequest request) {
    Managed managed = connectors.find(id, api.changer(request));
    SlotKeeper slot = editableSlot(id);
    slot.save(managed.context().owner(), values(OperatorApi.body(request), slot));
    return OperatorApi.json(slot.describe(true, managed.context()));
  }

  @DELETE
  public Response remove(@PathParam("id") String id, @Context HttpServletRequest request) {
    Managed managed = connectors.find(id, api.changer(request));
    editableSlot(id).remove(managed.context().owner());
    return OperatorApi.noContent();
  }

  @POST
  @Path("test")
  public Response test(@PathParam("id") String id, @Context HttpServletRequest request) {
    Managed managed = connectors.find(id, api.changer(request));
    SlotKeeper slot = slot(id);
    JsonNode body = OperatorApi.body(request);
    if (!(managed.mount().connector() instanceof CredentialTest test)) {
      throw new Refused(409, "this connector has no harmless request to test a credential with");
    }
    if (body.isEmpty() && !slot.isFilled(managed.context().owner())) {
      throw new Refused(409, "there is no credential to test");
    }
    try {
      if (body.isEmpty()) {
        test.testCredential(managed.context());
      } else {
        slot.lend(values(body, slot), managed.context(), test::testCredential);
      }
      return OperatorApi.json(Json.object().put("ok", true));
    } catch (Failure failure) {
      return OperatorApi.json(Json.object().put("ok", false).put("problem", failure.code().wire()));
    }
  }

  private SlotKeeper slot(String id) {
    SlotKeeper slot = credentials.slot(id);
    if (slot == null) {
      throw new Refused(404, "this connector takes no credential");
    }
    return slot;
  }

  private SlotKeeper editableSlot(String id) {
    SlotKeeper slot = slot(id);
    if (!slot.isEditable()) {
      throw new Refused(409, slot.whyFixed());
    }
    return slot;
  }

  /** Space around a pasted value is an accident of copying. */
  private static Map<String, String> values(JsonNode body, SlotKeeper slot) {
    JsonNode fields = body.has("values") ? body.path("values") : body;
    if (body.size() != 1
        || !(body.has(Slot.VALUE) || body.path("values").isObject())
        || !fields.valueStream().allMatch(JsonNode::isString)) {
      throw new Refused(
          400,
          "the body must be { value } with a string, or { values } with a string for each field");
    }
    Map<String, String> values = new HashMap<>();
    fields.forEachEntry((name, value) -> values.put(name, value.stringValue().strip()));
    String objection = slot.objection(values);
    if (objection != null) {
      throw new Refused(400, "the credential " + objection);
    }
    return values;
  }
}
