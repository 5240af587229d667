package io.connecta.discovery;

import io.connecta.catalog.CatalogTool;
import java.util.ArrayList;
import java.util.List;

/**
 * What a search found.
 *
 * @param partial whether no tool has every term
 * @param termsOnPage the terms that the page's tools have, as in {@link Query#terms}
 * @param termsFound the terms that any tool has
 */
record Matches(
    List<CatalogTool> page, int total, boolean partial, long termsOnPage, long termsFound) {

  /** Every tool, in configuration and catalog order. */
  static Matches browse(List<Shelf> shelves, SearchOptions options) {
    List<CatalogTool> page = new ArrayList<>();
    int total = 0;
    for (Shelf shelf : shelves) {
      List<CatalogTool> tools = shelf.catalog().tools();
      for (int i = 0; i < tools.size(); i++) {
        if (shelf.shows(i) && options.safety().admits(tools, i)) {
          if (total >= options.offset() && page.size() < options.limit()) {
            page.add(tools.get(i));
          }
          total++;
        }
      }
    }
    return new Matches(page, total, false, 0, 0);
  }
}
