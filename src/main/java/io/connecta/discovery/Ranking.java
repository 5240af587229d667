package io.connecta.discovery;

import io.connecta.catalog.CatalogTool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * One search. It first looks every term up in every catalog, to learn how rare each is within the
 * view, then scores one catalog at a time and keeps only the best. Its cost follows the number of
 * catalogs and of matching tools.
 */
final class Ranking {
  /** What a tool gains when the query has every word of its name, and when it has every term. */
  private static final float NAME_COVERED = 0.5f;

  private static final float TERMS_COVERED = 0.5f;

  /** Above any score, so that a tool asked for by name comes first. */
  private static final float NAMED = 1e4f;

  private static final Comparator<Hit> WORST_FIRST =
      Comparator.comparingDouble(Hit::score).thenComparingInt(hit -> -hit.order());

  private final SearchOptions options;
  private final Query query;
  private final List<Query.Probe> probes;
  private final long wholeName;
  private final float[] weights;
  private final PriorityQueue<Hit> best = new PriorityQueue<>(WORST_FIRST);

  // By tool, for the catalog in hand.
  private final float[] scores;
  private final long[] terms;
  private final byte[] namePlaces;

  private float bar = -1;
  private int total;
  private long termsFound;
  private boolean complete;

  private Ranking(SearchOptions options, int largestCatalog) {
    this.options = options;
    query = options.query();
    probes = query.probes();
    wholeName = Postings.hash(Vocabulary.whole(query.text()));
    weights = new float[probes.size()];
    scores = new float[largestCatalog];
    terms = new long[largestCatalog];
    namePlaces = new byte[largestCatalog];
  }

  static Matches rank(List<Shelf> shelves, SearchOptions options) {
    int largest = 0;
    for (Shelf shelf : shelves) {
      largest = Math.max(largest, shelf.catalog().tools().size());
    }
    Ranking ranking = new Ranking(options, largest);
    for (Found found : ranking.lookUp(shelves)) {
      ranking.score(found);
      ranking.collect(found);
    }
    return ranking.matches();
  }

  private List<Found> lookUp(List<Shelf> shelves) {
    List<Found> found = new ArrayList<>(shelves.size());
    int[] having = new int[probes.size()];
    int tools = 0;
    for (Shelf shelf : shelves) {
      Index index = shelf.index();
      Postings postings = index.postings();
      int[] ranges = new int[2 * having.length];
      for (int i = 0; i < having.length; i++) {
        long hash = probes.get(i).hash();
        int start = postings.start(hash);
        int end = postings.end(hash, start);
        having[i] += shelf.count(postings, start, end);
        ranges[2 * i] = start;
        ranges[2 * i + 1] = end;
      }
      tools += shelf.size();
      found.add(new Found(shelf, index, ranges));
    }
    for (int i = 0; i < having.length; i++) {
      double rarity = Math.log(1 + (tools - having[i] + 0.5) / (having[i] + 0.5));
      weights[i] = probes.get(i).boost() * (float) rarity;
    }
    return found;
  }

  private void score(Found found) {
    Postings postings = found.index.postings();
    for (int i = 0; i < weights.length; i++) {
      float weight = weights[i];
      long matches = probes.get(i).matches();
      for (int at = found.ranges[2 * i], end = found.ranges[2 * i + 1]; at < end; at++) {
        int tool = postings.tool(at);
        scores[tool] += weight * postings.weight(at);
        terms[tool] |= matches;
        namePlaces[tool] |= (byte) (1 << postings.place(at) >> 1);
      }
    }
    int start = postings.start(wholeName);
    for (int at = start, end = postings.end(wholeName, start); at < end; at++) {
      int tool = postings.tool(at);
      CatalogTool named = found.shelf.catalog().tools().get(tool);
      boolean exactly = named.name().equals(query.text()) || named.address().equals(query.text());
      scores[tool] += exactly ? 10 * NAMED : NAMED;
      terms[tool] = -1;
    }
  }

  private void collect(Found found) {
    List<CatalogTool> tools = found.shelf.catalog().tools();
    int count = tools.size();
    long all = query.allTerms();
    float perTerm = TERMS_COVERED / Math.max(1, query.terms().size());
    for (int tool = 0; tool < count; tool++) {
      if (terms[tool] == 0 || !found.shelf.shows(tool) || !options.safety().admits(tools, tool)) {
        continue;
      }
      long has = terms[tool] & all;
      total++;
      termsFound |= has;
      complete |= has == all;
      float nameShare = found.index.nameShare(tool, Integer.bitCount(namePlaces[tool]));
      float score = scores[tool] * (1 + NAME_COVERED * nameShare + perTerm * Long.bitCount(has));
      if (score > bar) {
        keep(new Hit(tools.get(tool), score, total, has));
      }
    }
    Arrays.fill(scores, 0, count, 0);
    Arrays.fill(terms, 0, count, 0);
    Arrays.fill(namePlaces, 0, count, (byte) 0);
  }

  private void keep(Hit hit) {
    best.add(hit);
    if (best.size() - options.limit() > options.offset()) {
      best.remove();
      bar = best.element().score();
    }
  }

  private Matches matches() {
    List<CatalogTool> page = new ArrayList<>();
    long termsOnPage = 0;
    while (best.size() > options.offset()) {
      Hit hit = best.remove();
      page.add(hit.tool());
      termsOnPage |= hit.terms();
    }
    Collections.reverse(page);
    return new Matches(page, total, total > 0 && !complete, termsOnPage, termsFound);
  }

  /** Where a catalog's postings start and end, for each probe in turn. */
  private static final class Found {
    final Shelf shelf;
    final Index index;
    final int[] ranges;

    Found(Shelf shelf, Index index, int[] ranges) {
      this.shelf = shelf;
      this.index = index;
      this.ranges = ranges;
    }
  }

  private record Hit(CatalogTool tool, float score, int order, long terms) {}
}
