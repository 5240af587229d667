package io.connecta.console;

import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.console.ManagedConnectors.Managed;
import io.connecta.credential.Consent;
import io.connecta.credential.Credentials;
import io.connecta.credential.OAuthKeeper;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.*;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import tools.jackson.databind.node.ObjectNode;

/** Starts and ends a connector's OAuth connection. */
@Service
@Path("ui/oauth/{id}")
public class OAuthResource {
  private final OperatorApi api;
  private final ManagedConnectors connectors;
  private final Credentials credentials;

  @Inject
  public OAuthResource(OperatorApi api, ManagedConnectors connectors, Credentials credentials) {
    this.api = api;
    this.connectors = connectors;
    this.credentials = credentials;
  }

  @POST
  public Response start(
      @PathParam("id") String id,
      @QueryParam("mode") @DefaultValue("restart") String mode,
      @Context HttpServletRequest request) {
    Managed managed = connectors.find(id, api.changer(request));
    OAuthKeeper oauth = oauth(id);
    var unused = OperatorApi.body(request); // it says nothing, but a form's is refused
    if (!mode.equals("restart") && !mode.equals("continue")) {
      throw new Refused(400, "mode must be restart or continue");
    }
    try {
      Consent.Link link = oauth.start(mode.equals("restart"), managed.context());
      ObjectNode answer = Json.object().put("state", OAuthKeeper.state(link == null));
      return OperatorApi.json(
          link == null
              ? answer
              : answer.put("authorizationUrl", link.url()).put("reused", link.reused()));
    } catch (Failure failure) {
      // Its words are the gateway's own, and say what to configure.
      throw new Refused(failure.code() == ErrorCode.TIMEOUT ? 504 : 502, failure.getMessage());
    }
  }

  @DELETE
  public Response disconnect(@PathParam("id") String id, @Context HttpServletRequest request) {
    Managed managed = connectors.find(id, api.changer(request));
    oauth(id).consent().disconnect(managed.context().owner());
    return OperatorApi.noContent();
  }

  private OAuthKeeper oauth(String id) {
    OAuthKeeper oauth = credentials.oauth(id);
    if (oauth == null) {
      throw new Refused(404, "this connector does not use OAuth");
    }
    return oauth;
  }
}
