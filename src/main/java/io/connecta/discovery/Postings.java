package io.connecta.discovery;

import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Which tools of one catalog have which terms.
 *
 * <p>A posting is one {@code long}: from the top, a hash of the term, the tool's place in the
 * catalog, the word's place in the tool's name, and a weight. Sorting them is all the indexing
 * there is, and a directory of their top bits finds a term in a step or two. A search asks every
 * catalog for every term, so a miss has to be that cheap; and with no strings kept, even the
 * largest catalog takes about as much memory as its text. It leaves the hash 36 bits, and a usual
 * one over 45.
 */
final class Postings {
  /** Words of a name are told apart up to this place; zero is a word outside the name. */
  static final int MAX_PLACE = 7;

  private static final int WEIGHT_BITS = 7;
  private static final int MAX_WEIGHT = (1 << WEIGHT_BITS) - 1;
  private static final int TOOL_SHIFT = WEIGHT_BITS + bits(MAX_PLACE);

  private final long[] sorted;
  private final long belowTerm;
  private final int[] directory;
  private final int bucketShift;

  private Postings(long[] sorted, long belowTerm) {
    this.sorted = sorted;
    this.belowTerm = belowTerm;
    int bucketBits = bits(sorted.length / 2);
    bucketShift = Long.SIZE - 1 - bucketBits;
    directory = new int[(1 << bucketBits) + 1];
    for (long posting : sorted) {
      directory[(int) (posting >>> bucketShift) + 1]++;
    }
    for (int i = 1; i < directory.length; i++) {
      directory[i] += directory[i - 1];
    }
  }

  /** FNV-1a, with a last round that mixes the top bits; never negative. */
  static long hash(String term) {
    long hash = 0xCBF29CE484222325L;
    for (int i = 0; i < term.length(); i++) {
      hash = (hash ^ term.charAt(i)) * 0x100000001B3L;
    }
    return ((hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L) >>> 1;
  }

  /** Where a term's postings start. */
  int start(long hash) {
    return seek(hash & ~belowTerm);
  }

  /** Where a term's postings end, given their start. */
  int end(long hash, int start) {
    boolean absent = start == sorted.length || (sorted[start] ^ hash) > belowTerm;
    return absent ? start : seek(hash | belowTerm);
  }

  int tool(int at) {
    return (int) ((sorted[at] & belowTerm) >>> TOOL_SHIFT);
  }

  int place(int at) {
    return (int) (sorted[at] >>> WEIGHT_BITS) & MAX_PLACE;
  }

  /** Above 0, and at most 1. */
  float weight(int at) {
    return (sorted[at] & MAX_WEIGHT) * (1f / MAX_WEIGHT);
  }

  /** No posting equals a key: none has weight zero, and no tool has the last number. */
  private int seek(long key) {
    int bucket = (int) (key >>> bucketShift);
    return -1 - Arrays.binarySearch(sorted, directory[bucket], directory[bucket + 1], key);
  }

  private static int bits(int largest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(largest);
  }

  static final class Builder {
    private final LongStream.Builder postings = LongStream.builder();
    private final long belowTerm;

    Builder(int tools) {
      belowTerm = (1L << (bits(tools) + TOOL_SHIFT)) - 1;
    }

    void add(String term, int tool, int place, float weight) {
      postings.add(
          (hash(term) & ~belowTerm)
              | (long) tool << TOOL_SHIFT
              | (long) place << WEIGHT_BITS
              | Math.max(1, Math.round(weight * MAX_WEIGHT)));
    }

    Postings build() {
      long[] all = postings.build().toArray();
      Arrays.sort(all);
      return new Postings(all, belowTerm);
    }
  }
}
