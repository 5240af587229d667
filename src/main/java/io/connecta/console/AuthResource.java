package io.connecta.console;

import io.connecta.connector.Failure;
import io.connecta.identity.Doors;
import io.connecta.identity.SignIn;
import io.connecta.identity.SignInRefused;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import tools.jackson.databind.JsonNode;

/** Signs browsers in and out, on {@code publicUrl} and on {@code artifactOrigin}. */
@Service
@Path("auth")
public class AuthResource {
  private final SignIn signIn;
  private final Doors doors;
  private final Templates templates;

  @Inject
  public AuthResource(SignIn signIn, Doors doors, Templates templates) {
    this.signIn = signIn;
    this.doors = doors;
    this.templates = templates;
  }

  @GET
  @Path("sign-in")
  public Response start(@Context HttpServletRequest request, @Context HttpServletResponse response)
      throws IOException {
    try {
      SignIn.Redirect redirect = signIn.start(request, response);
      return redirect == null ? Response.status(response.getStatus()).build() : follow(redirect);
    } catch (SignInRefused | Failure refusal) {
      return explain(refusal);
    }
  }

  @GET
  @Path("callback")
  public Response finish(@Context HttpServletRequest request) {
    try {
      return follow(signIn.finish(request));
    } catch (SignInRefused | Failure refusal) {
      return explain(refusal);
    }
  }

  @POST
  @Path("password")
  public Response password(@Context HttpServletRequest request) {
    refuseOtherSites(request);
    JsonNode body = OperatorApi.body(request);
    if (!body.path("subject").isString() || !body.path("password").isString()) {
      throw new Refused(400, "the body must have a subject and a password");
    }
    return withCookie(
        signIn.withPassword(
            request, body.get("subject").stringValue(), body.get("password").stringValue()));
  }

  @POST
  @Path("sign-out")
  public Response signOut(@Context HttpServletRequest request) {
    refuseOtherSites(request);
    return withCookie(signIn.signOut(request));
  }

  /** A browser names the origin of every POST, so one without it is no page's doing. */
  private void refuseOtherSites(HttpServletRequest request) {
    if (request.getHeader("Origin") != null && !doors.isSameOrigin(request)) {
      throw new Refused(403, "sign in and out from the gateway's own pages, at its publicUrl");
    }
  }

  private Response explain(RuntimeException refusal) {
    return refusal instanceof SignInRefused refused
        ? templates.message(refused.status(), "Not signed in", refused.getMessage())
        : templates.message(
            503, "Not signed in", "Sign-in is unavailable just now. Try again shortly.");
  }

  private static Response withCookie(String cookie) {
    return OperatorApi.uncached(204).header("Set-Cookie", cookie).build();
  }

  private static Response follow(SignIn.Redirect redirect) {
    Response.ResponseBuilder answer =
        OperatorApi.uncached(302).header("Location", redirect.location());
    redirect.cookies().forEach(cookie -> answer.header("Set-Cookie", cookie));
    return answer.build();
  }
}
