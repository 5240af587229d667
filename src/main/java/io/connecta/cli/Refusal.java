package io.connecta.cli;

/** Ends a command with one plain sentence and a non-zero exit code. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Refusal(String sentence) {
    super(sentence, null, false, false);
  }
}
