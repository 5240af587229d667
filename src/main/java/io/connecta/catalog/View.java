package io.connecta.catalog;

import io.connecta.config.ExecuteSettings;
import io.connecta.identity.Grants;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The connectors and tools that one set of grants leaves visible. Everything else does not exist.
 */
public final class View extends Derived.Source {
  private final Grants grants;
  private final Map<String, Mount> byId = new HashMap<>();
  private final List<Mount> mounts;

  View(List<Mount> all, Grants grants, boolean hasPrincipal) {
    this.grants = grants;
    this.mounts =
        all.stream()
            .filter(mount -> grants.sees(mount.id()))
            .filter(mount -> hasPrincipal || !mount.settings().isPersonal())
            .toList();
    mounts.forEach(mount -> byId.put(mount.id(), mount));
  }

  /** In the order of the configuration. */
  public List<Mount> mounts() {
    return mounts;
  }

  public @Nullable Mount mount(String id) {
    return byId.get(id);
  }

  public boolean allows(CatalogTool tool) {
    return allows(tool.mount().id(), tool.name(), tool.isRead());
  }

  public boolean allows(String connector, String tool, boolean read) {
    return byId.containsKey(connector) && grants.allows(connector, tool, read);
  }

  /** Whether no tool of this connector has to be filtered out. */
  public boolean allowsAll(Mount mount) {
    return grants.allowsAll(mount.id());
  }

  /** Whether a program could write without asking, judged without loading a catalog. */
  public boolean reachesExemptWrite(ExecuteSettings execute) {
    return mounts.stream()
            .anyMatch(mount -> mount.isExemptByDefault() && grants.allowsWrites(mount.id()))
        || execute.approval().entrySet().stream()
            .filter(entry -> entry.getValue() == ExecuteSettings.Approval.NEVER)
            .map(entry -> Address.parse(entry.getKey()))
            .anyMatch(
                address -> address != null && allows(address.connector(), address.tool(), false));
  }
}
