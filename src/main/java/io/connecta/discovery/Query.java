package io.connecta.discovery;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a caller typed, as its terms and the look-ups that find them. */
final class Query {
  /** Room for a whole task; the rest of a longer query is not read. */
  private static final int MAX_CHARS = 4_096;

  /** One bit of a {@code long} for each. */
  private static final int MAX_TERMS = Long.SIZE;

  private static final float PAIR = 0.4f;
  private static final float MEANING = 0.5f;

  private final String text;
  private final List<String> terms = new ArrayList<>();
  private final List<String> stems = new ArrayList<>();
  private final Map<String, Probe> probes = new LinkedHashMap<>();
  private boolean cut;

  Query(String typed) {
    String whole = typed.strip();
    cut = whole.length() > MAX_CHARS;
    text = cut ? whole.substring(0, MAX_CHARS) : whole;
    List<String> words = Words.of(text);
    boolean allFiller = words.stream().allMatch(Vocabulary::isFiller);
    String previous = null;
    long previousBit = 0;
    for (String word : words) {
      String stem = Words.stem(word);
      probeMeanings(stem);
      if (!allFiller && Vocabulary.isFiller(word)) {
        continue;
      }
      if (terms.size() == MAX_TERMS) {
        cut = true;
        break;
      }
      long bit = addTerm(word, stem);
      if (previous != null) {
        String pair = Words.stem(previous + word);
        probe(pair, PAIR, previousBit | bit);
        probeMeanings(pair);
      }
      previous = word;
      previousBit = bit;
    }
  }

  String text() {
    return text;
  }

  /** A blank query browses. */
  boolean isBlank() {
    return text.isEmpty();
  }

  /** Whether part of the query went unread. */
  boolean isCut() {
    return cut;
  }

  /** As typed, in lower case. In a set of terms, the n-th is the n-th bit. */
  List<String> terms() {
    return terms;
  }

  long allTerms() {
    return terms.isEmpty() ? 0 : -1L >>> (Long.SIZE - terms.size());
  }

  List<Probe> probes() {
    return List.copyOf(probes.values());
  }

  /** Whether a word of the text is one of the terms, or two of them written as one. */
  boolean mentions(List<String> otherStems) {
    return otherStems.stream().anyMatch(probes::containsKey);
  }

  private long addTerm(String word, String stem) {
    if (!stems.contains(stem)) {
      stems.add(stem);
      terms.add(word);
    }
    long bit = 1L << stems.indexOf(stem);
    probe(stem, 1, bit);
    return bit;
  }

  private void probeMeanings(String stem) {
    Vocabulary.meanings(stem).forEach(meaning -> probe(meaning, MEANING, 0));
  }

  private void probe(String term, float boost, long matches) {
    probes.merge(
        term,
        new Probe(Postings.hash(term), boost, matches),
        (one, other) ->
            new Probe(one.hash, Math.max(one.boost, other.boost), one.matches | other.matches));
  }

  /**
   * One look-up in the index.
   *
   * @param matches the terms that a tool found by it has; none for a synonym, which only ranks
   */
  record Probe(long hash, float boost, long matches) {}
}
