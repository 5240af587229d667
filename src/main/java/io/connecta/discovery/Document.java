package io.connecta.discovery;

import static java.util.Objects.requireNonNullElse;

import io.connecta.catalog.CatalogTool;
import io.connecta.catalog.Mount;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The terms of one tool, weighed as in BM25F. Lengths are measured against fixed usual ones, not
 * against an average, so that no tool's weights depend on another that a caller may not see.
 */
final class Document {
  private static final float NAME = 4f;
  private static final float CONNECTOR = 2f;
  private static final float LEAD = 1.5f;
  private static final float BODY = 0.6f;
  private static final float PARAMETER = 0.4f;

  private static final float USUAL_LEAD = 8f;
  private static final float USUAL_BODY = 30f;
  private static final float USUAL_PARAMETERS = 8f;

  /** BM25's k1 and b: how soon repeating a word stops helping, and how much length dilutes it. */
  private static final float SATURATION = 2f;

  private static final float DILUTION = 0.6f;

  /** Many pages, and still a bound on what one tool can cost. */
  private static final int MAX_FIELD_CHARS = 32_768;

  /** The first sentence says what a tool does; the rest says how, and names other tools. */
  private static final Pattern LEAD_END = Pattern.compile("[.!?]\\s|[。！？]|\\n\\s*\\n");

  private final Map<String, Float> frequencies = new HashMap<>();
  private final Map<String, Integer> places = new HashMap<>();
  private final CatalogTool tool;
  private int nameLength;

  Document(CatalogTool tool) {
    this.tool = tool;
    Mount mount = tool.mount();
    List<String> connector =
        words(mount.id() + " " + requireNonNullElse(mount.settings().title(), "")).stream()
            .distinct()
            .toList();
    List<String> name = words(tool.name());
    String description = tool.definition().description().strip();
    Matcher end = LEAD_END.matcher(description);
    int split = end.find() ? end.start() : description.length();
    List<String> lead = words(description.substring(0, split));
    List<String> body = words(description.substring(split));
    SchemaKeys keys = SchemaKeys.of(tool.definition().inputSchema());
    List<String> parameters = words(keys == null ? "" : String.join(" ", keys.all()));

    // Many servers put their own name before each tool's, which says nothing about the tool.
    List<String> own = name.stream().filter(word -> !connector.contains(word)).toList();
    own.forEach(this::place);
    addPhrase(own, NAME);
    addPhrase(connector, CONNECTOR);
    addPhrase(lead, diluted(LEAD, lead, USUAL_LEAD));
    addWords(body, diluted(BODY, body, USUAL_BODY));
    addWords(parameters, diluted(PARAMETER, parameters, USUAL_PARAMETERS));
  }

  /** How many words of the name a query can cover. */
  int nameLength() {
    return nameLength;
  }

  void post(int number, Postings.Builder postings) {
    frequencies.forEach(
        (term, frequency) ->
            postings.add(
                term, number, places.getOrDefault(term, 0), frequency / (frequency + SATURATION)));
    postings.add(Vocabulary.whole(tool.name()), number, 0, 1);
    postings.add(Vocabulary.whole(tool.address()), number, 0, 1);
  }

  private void place(String word) {
    String stem = Words.stem(word);
    if (nameLength < Postings.MAX_PLACE
        && !Vocabulary.isFiller(word)
        && !places.containsKey(stem)) {
      places.put(stem, ++nameLength);
      Vocabulary.meanings(stem).forEach(meaning -> places.putIfAbsent(meaning, nameLength));
    }
  }

  /**
   * Adds words with their meanings, and each two neighbours as one word: "key vault", "keyvault".
   */
  private void addPhrase(List<String> words, float weight) {
    addWords(words, weight);
    String previous = null;
    for (String word : words) {
      if (Vocabulary.isFiller(word)) {
        continue;
      }
      addMeanings(Words.stem(word), weight);
      if (previous != null) {
        String pair = Words.stem(previous + word);
        add(pair, weight);
        addMeanings(pair, weight);
      }
      previous = word;
    }
  }

  private void addWords(List<String> words, float weight) {
    for (String word : words) {
      add(Words.stem(word), weight);
      if (Words.isUnspaced(word.codePointAt(0))) {
        word.codePoints().forEach(c -> add(Character.toString(c), weight / 2));
      }
    }
  }

  private void addMeanings(String stem, float weight) {
    Vocabulary.meanings(stem).forEach(meaning -> add(meaning, weight));
  }

  private void add(String term, float weight) {
    frequencies.merge(term, weight, Float::sum);
  }

  private static List<String> words(String text) {
    return Words.of(text.substring(0, Math.min(text.length(), MAX_FIELD_CHARS)));
  }

  private static float diluted(float weight, List<String> words, float usual) {
    return weight / (1 - DILUTION + DILUTION * words.size() / usual);
  }
}
