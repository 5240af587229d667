package io.connecta.console;

import io.connecta.identity.SignInRefused;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;

/** Tells the caller of any route why their credential was turned away. */
@Service
@Provider
public class SignInRefusals implements ExceptionMapper<SignInRefused> {
  @Override
  public Response toResponse(SignInRefused refused) {
    return Response.fromResponse(
            OperatorApi.json(refused.status(), Json.object().put("error", refused.getMessage())))
        .header("Retry-After", refused.retryAfter())
        .build();
  }
}
