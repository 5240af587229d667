package io.connecta.invocation;

import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.regex.RegularExpressions;
import io.connecta.connector.Failure;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A schema's {@code pattern}, matched by the JDK within a budget so that backtracking ends. */
record BoundedPattern(Pattern pattern) implements RegularExpression {
  /** Character reads that one call may spend, and that each character of its text adds. */
  private static final long BASE_READS = 5_000_000;

  private static final long READS_PER_CHARACTER = 64;

  /** Inside a class, JavaScript reads {@code [} and {@code &&} as themselves; Java does not. */
  private static final Pattern READ_DIFFERENTLY = Pattern.compile("\\[[^\\]\\[&]*+(\\[|&&)");

  private static final ThreadLocal<long[]> READS_LEFT = ThreadLocal.withInitial(() -> new long[1]);

  static BoundedPattern compile(String source) {
    return new BoundedPattern(
        Pattern.compile(
            RegularExpressions.replaceLongformCharacterProperties(
                RegularExpressions.replaceDollarAnchors(source))));
  }

  static boolean isUnderstood(String source) {
    try {
      compile(source);
      return !READ_DIFFERENTLY.matcher(source.replaceAll("(?s)\\\\.", "")).find();
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  static void startCall() {
    READS_LEFT.get()[0] = BASE_READS;
  }

  @Override
  public boolean matches(String value) {
    long[] left = READS_LEFT.get();
    left[0] += READS_PER_CHARACTER * value.length();
    return pattern.matcher(new Metered(value, left)).find();
  }

  private final class Metered implements CharSequence {
    private final String text;
    private final long[] left;

    Metered(String text, long[] left) {
      this.text = text;
      this.left = left;
    }

    @Override
    public char charAt(int index) {
      if (--left[0] < 0) {
        throw Issues.tooCostly(
            "pattern",
            Failure.quote("text that matches " + pattern + " without endless backtracking"));
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
