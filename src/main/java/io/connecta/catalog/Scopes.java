package io.connecta.catalog;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.connecta.connector.Caller;
import io.connecta.identity.Access;
import io.connecta.identity.Grants;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import org.jspecify.annotations.Nullable;

/** Opens the scope of a request. This is the one place where access rules and pools take effect. */
@Service
public final class Scopes {
  private final Access access;
  private final Catalogs catalogs;
  private final LoadingCache<Key, View> views;

  @Inject
  Scopes(Access access, Mounts mounts, Catalogs catalogs) {
    this.access = access;
    this.catalogs = catalogs;
    this.views =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(4_096)
            .build(key -> new View(mounts.all(), key.grants(), key.hasPrincipal()));
  }

  /** Null for a pool that is unknown or does not serve this caller. */
  public @Nullable Scope open(Caller caller, @Nullable String pool) {
    Grants grants = access.grants(caller, pool);
    return grants == null
        ? null
        : new Scope(caller, pool, views.get(new Key(grants, caller.principal() != null)), catalogs);
  }

  /** The scope outside any pool, which every caller has, though it may be empty. */
  public Scope open(Caller caller) {
    return requireNonNull(open(caller, null));
  }

  private record Key(Grants grants, boolean hasPrincipal) {}
}
