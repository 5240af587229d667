package io.connecta.discovery;

import io.connecta.catalog.Catalog;
import java.util.HashMap;
import java.util.Map;

/** What ranking needs of one version of a catalog. Tools are numbered by their place in it. */
final class Index {
  private static final int MAX_REMEMBERED_STEMS = 50_000;

  private final Postings postings;
  private final byte[] nameLengths;

  private Index(Postings postings, byte[] nameLengths) {
    this.postings = postings;
    this.nameLengths = nameLengths;
  }

  static Index of(Catalog catalog) {
    byte[] nameLengths = new byte[catalog.tools().size()];
    Postings.Builder postings = new Postings.Builder(nameLengths.length);
    // Stemming is most of the work, and a catalog says the same words again and again.
    Map<String, String> stems = new HashMap<>();
    for (int tool = 0; tool < nameLengths.length; tool++) {
      if (stems.size() > MAX_REMEMBERED_STEMS) {
        stems.clear();
      }
      Document document =
          new Document(catalog.tools().get(tool), word -> stems.computeIfAbsent(word, Words::stem));
      document.post(tool, postings);
      nameLengths[tool] = (byte) Math.max(1, document.nameLength());
    }
    return new Index(postings.build(), nameLengths);
  }

  Postings postings() {
    return postings;
  }

  /** The share of a tool's name that so many of its words are. */
  float nameShare(int tool, int words) {
    return (float) words / nameLengths[tool];
  }
}
