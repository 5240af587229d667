package io.connecta.catalog;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.connecta.connector.Caller;
import io.connecta.connector.Context;
import io.connecta.downstream.Blueprint;
import io.connecta.lifecycle.Service;
import io.connecta.lifecycle.Threads;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a connector's catalog: a fixed one as it is, a remote one through its owner's cache. */
@Service
public final class Catalogs {
  /** A personal catalog that nobody uses leaves memory; the database still has it. */
  private static final Duration IDLE_PERSONAL = Duration.ofHours(1);

  private final Map<Mount, Catalog> fixed = new HashMap<>();
  private final Map<Mount, CatalogCache> shared = new HashMap<>();
  private final LoadingCache<Owned, CatalogCache> personal;

  @Inject
  Catalogs(Mounts mounts, CatalogLoader loader, Threads threads) {
    personal =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(IDLE_PERSONAL)
            .build(key -> new CatalogCache(key.mount(), loader));
    for (Mount mount : mounts.all()) {
      if (mount.isRemote()) {
        shared.put(mount, new CatalogCache(mount, loader));
      } else if (mount.listing() instanceof Blueprint.Fixed known) {
        fixed.put(mount, new Catalog(mount, known.tools()));
      } else {
        Context start =
            new Context(
                Caller.GATEWAY,
                null,
                Context.SHARED,
                threads.deadline(loader.settings().probeTimeoutMs()));
        fixed.put(mount, new Catalog(mount, mount.connector().tools(start)));
      }
    }
  }

  /** The catalogs of Java connectors, which no check of the configuration has seen. */
  public List<Catalog> coded() {
    return fixed.values().stream()
        .filter(catalog -> catalog.mount().listing() instanceof Blueprint.Coded)
        .toList();
  }

  Catalog usable(Mount mount, Context context) {
    return mount.isRemote() ? cacheOf(mount, context).usable(context) : fixedOf(mount);
  }

  Catalog fresh(Mount mount, Context context) {
    return mount.isRemote() ? cacheOf(mount, context).fresh(context) : fixedOf(mount);
  }

  /** Starts any loading now; the supplier waits for it, and gives null if it fails or drags. */
  Supplier<@Nullable Catalog> ifAvailable(Mount mount, Context context) {
    return mount.isRemote() ? cacheOf(mount, context).ifAvailable(context) : () -> fixedOf(mount);
  }

  private Catalog fixedOf(Mount mount) {
    return requireNonNull(fixed.get(mount));
  }

  private CatalogCache cacheOf(Mount mount, Context context) {
    return mount.settings().isPersonal()
        ? personal.get(new Owned(mount, context.owner()))
        : requireNonNull(shared.get(mount));
  }

  private record Owned(Mount mount, String owner) {}
}
