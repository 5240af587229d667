package io.connecta.credential;

import static java.util.Objects.requireNonNull;

import io.connecta.config.Site;
import io.connecta.connector.Caller;
import io.connecta.connector.Context;
import io.connecta.http.Outbound;
import io.connecta.json.Json;
import io.connecta.json.Text;
import io.connecta.lifecycle.Service;
import io.connecta.lifecycle.Threads;
import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The credentials of all connectors. */
@Service
public final class Credentials {
  /** Where people enter credentials and connect accounts. */
  public static final String PAGE = "/credentials";

  private final Map<String, Keeper> keepers = new ConcurrentHashMap<>();
  private final CredentialStore store;
  private final Vault vault;
  private final Site site;
  private final Outbound outbound;
  private final Threads threads;
  private final Clock clock;

  @Inject
  Credentials(
      CredentialStore store,
      Vault vault,
      Site site,
      Outbound outbound,
      Threads threads,
      Clock clock) {
    this.store = store;
    this.vault = vault;
    this.site = site;
    this.outbound = outbound;
    this.threads = threads;
    this.clock = clock;
  }

  /**
   * Whose credentials, catalog and sessions a caller uses; a personal connector needs a principal.
   */
  public static String ownerOf(Caller caller, boolean personal) {
    return personal ? Text.digest(requireNonNull(caller.principal())) : Context.SHARED;
  }

  /** Called once for each connector at start-up. */
  public Authorizer register(String connector, DownstreamAuth auth) {
    Keeper keeper = keeperOf(connector, auth);
    keepers.put(connector, keeper);
    return keeper;
  }

  /**
   * How a missing credential is repaired: {@code oauth}, {@code operator_config} or {@code
   * unavailable}.
   */
  public String recovery(String connector) {
    return keeper(connector).recovery();
  }

  /** The answer of {@code authorize_connector}, for a connector in the caller's view. */
  public ObjectNode authorize(String connector, boolean manages, boolean force, Context context) {
    return Json.object()
        .put("connector", connector)
        .setAll(keeper(connector).handOff(manages, force, context));
  }

  /**
   * For the operator pages: an object with {@code credential}, with {@code oauth}, or with neither.
   */
  public ObjectNode describe(String connector, boolean manages, Context context) {
    return keeper(connector).describe(manages, context);
  }

  /** Null unless the connector has a slot. */
  public @Nullable SlotKeeper slot(String connector) {
    return keeper(connector) instanceof SlotKeeper slot ? slot : null;
  }

  /** Null unless the connector uses OAuth, or would if its server asked. */
  public @Nullable OAuthKeeper oauth(String connector) {
    return keeper(connector) instanceof OAuthKeeper oauth ? oauth : null;
  }

  private Keeper keeper(String connector) {
    return requireNonNull(keepers.get(connector));
  }

  private Keeper keeperOf(String connector, DownstreamAuth auth) {
    if (auth instanceof Slot slot) {
      return new SlotKeeper(
          slot,
          store.shelf("slot", connector, SlotKeeper.Saved.class),
          vault.isEnabled(),
          site,
          clock);
    }
    if (auth instanceof DownstreamAuth.OAuth oauth) {
      return new OAuthKeeper(connector, oauth, store, site, outbound, threads, clock);
    }
    if (auth instanceof DownstreamAuth.ClientCredentials client) {
      return new ClientCredentialsKeeper(client, outbound, threads, clock);
    }
    if (auth instanceof DownstreamAuth.Headers headers) {
      return new FixedKeeper(
          headers.pass(),
          "This connector's credential comes from its auth.headers setting. Change it there and restart the gateway.");
    }
    return new FixedKeeper(
        Pass.NONE,
        "This connector has no auth setting. If its service needs one, configure it; OAuth and stored credentials also need credentials.encryptionKey.");
  }
}
