package io.connecta.discovery;

import io.connecta.catalog.Catalog;

/** What ranking needs of one version of a catalog. Tools are numbered by their place in it. */
final class Index {
  private final Postings postings;
  private final byte[] nameLengths;

  private Index(Postings postings, byte[] nameLengths) {
    this.postings = postings;
    this.nameLengths = nameLengths;
  }

  static Index of(Catalog catalog) {
    byte[] nameLengths = new byte[catalog.tools().size()];
    Postings.Builder postings = new Postings.Builder(nameLengths.length);
    for (int tool = 0; tool < nameLengths.length; tool++) {
      Document document = new Document(catalog.tools().get(tool));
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
