package io.connecta.discovery;

import io.connecta.catalog.Catalog;
import io.connecta.catalog.Mount;
import io.connecta.catalog.Scope;
import io.connecta.catalog.View;
import io.connecta.connector.Deadline;
import io.connecta.connector.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The catalogs that a search could read, and what kept it from others.
 *
 * @param mount the connector asked for, if it is in the view
 * @param failure why that connector's catalog could not be had
 */
record Reach(
    List<Shelf> shelves, int unavailable, @Nullable Mount mount, @Nullable Failure failure) {
  static Reach of(Scope scope, @Nullable String connector, Deadline deadline) {
    View view = scope.view();
    if (connector == null) {
      List<Catalog> catalogs = scope.availableCatalogs(deadline);
      List<Shelf> shelves = new ArrayList<>(catalogs.size());
      catalogs.forEach(catalog -> shelves.add(Shelf.of(catalog, view)));
      return new Reach(shelves, view.mounts().size() - shelves.size(), null, null);
    }
    Mount mount = view.mount(connector);
    if (mount == null) {
      return new Reach(List.of(), 0, null, null);
    }
    try {
      return new Reach(List.of(Shelf.of(scope.catalog(mount, deadline), view)), 0, mount, null);
    } catch (Failure failure) {
      return new Reach(List.of(), 1, mount, failure);
    }
  }
}
