package io.connecta.credential;

import static java.util.Objects.requireNonNull;

import io.connecta.connector.Caller;
import io.connecta.connector.Context;
import io.connecta.json.Json;
import io.connecta.json.Text;
import io.connecta.lifecycle.Service;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The credentials of all connectors. */
@Service
public final class Credentials {
  /**
   * Whose credentials, catalog and sessions a caller uses; a personal connector needs a principal.
   */
  public static String ownerOf(Caller caller, boolean personal) {
    return personal ? Text.digest(requireNonNull(caller.principal())) : Context.SHARED;
  }

  /** Called once for each connector at start-up. */
  public Authorizer register(String connector, boolean personal, DownstreamAuth auth) {
    return new Authorizer() {
      @Override
      public Pass authorize(Context context) {
        return Pass.NONE;
      }

      @Override
      public boolean renew(Pass refused, @Nullable String challenge, Context context) {
        return false;
      }

      @Override
      public String revision(String owner) {
        return "";
      }
    };
  }

  /**
   * How a missing credential is repaired: {@code oauth}, {@code operator_config} or {@code
   * unavailable}.
   */
  public String recovery(String connector) {
    return "unavailable";
  }

  /** The answer of {@code authorize_connector}, for a connector in the caller's view. */
  public ObjectNode authorize(String connector, boolean manages, boolean force, Context context) {
    return Json.object()
        .put("connector", connector)
        .put("recovery", "unavailable")
        .put("message", "This connector has no auth setting.");
  }
}
