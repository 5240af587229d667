package io.connecta.identity;

import io.connecta.config.Section;
import io.connecta.config.Settings;
import io.connecta.connector.Caller;
import io.connecta.connector.Tool;
import io.connecta.lifecycle.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the access rules and pools. */
@Service
public final class Access {
  /**
   * Reports rules and pools that name what does not exist.
   *
   * @param tools for each connector, its tools if they are fixed
   */
  public static void check(
      Section root, Settings settings, Map<String, Optional<List<Tool>>> tools) {}

  /** A caller's grants on an endpoint; null for a pool that is unknown or does not serve them. */
  public @Nullable Grants grants(Caller caller, @Nullable String pool) {
    return pool == null ? new Grants() : null;
  }

  public Permissions permissions(Caller caller) {
    return new Permissions(false, false);
  }

  /** The tools of a connector that rules and pools name exactly. */
  public Set<String> namedTools(String connector) {
    return Set.of();
  }
}
