package io.connecta.console;

/** Ends a request with a status and {@code { "error": message }}. The words must be fixed ones. */
final class Refused extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  Refused(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** Also the answer for what exists outside the caller's view. */
  static Refused notFound() {
    return new Refused(404, "not found");
  }

  static Refused forbidden() {
    return new Refused(403, "you do not have permission for this");
  }

  int status() {
    return status;
  }
}
