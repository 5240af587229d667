package io.connecta.config;

/** Stops start-up. Its message has one line for each mistake, fit to show without a stack trace. */
public final class BadConfiguration extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadConfiguration(String mistakes) {
    super(mistakes, null, false, false);
  }
}
