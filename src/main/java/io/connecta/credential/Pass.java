package io.connecta.credential;

import io.connecta.connector.Failure;
import java.util.List;
import java.util.Map;

/**
 * A credential, ready to send.
 *
 * @param revision the same as {@link Authorizer#revision} when this was read
 * @param secrets every form of the credential that a downstream might echo
 */
public record Pass(Map<String, String> headers, String revision, List<String> secrets) {
  public static final Pass NONE = new Pass(Map.of(), "", List.of());

  /**
   * A downstream's error text, made fit for the caller: clipped, or withheld if it holds a secret.
   */
  public String quote(String text) {
    return secrets.stream().anyMatch(text::contains)
        ? "The downstream's error text was withheld because it holds a credential."
        : Failure.quote(text);
  }

  @Override
  public String toString() {
    return "(credential)";
  }
}
