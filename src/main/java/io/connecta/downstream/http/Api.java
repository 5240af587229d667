package io.connecta.downstream.http;

import io.connecta.config.Mistake;
import io.connecta.credential.Pass;
import java.net.URI;
import java.util.function.UnaryOperator;

/**
 * An HTTP API as it is configured.
 *
 * @param base a URL without a trailing slash, under which every request stays
 * @param addHeaders adds to a credential the other headers that every request carries
 */
public record Api(String base, UnaryOperator<Pass> addHeaders, Dialect dialect) {
  /** Throws a {@link Mistake} about the key {@code baseUrl}. */
  public static Api at(URI baseUrl, UnaryOperator<Pass> addHeaders, Dialect dialect) {
    Mistake.require(
        baseUrl.getRawQuery() == null && baseUrl.getRawFragment() == null,
        "baseUrl",
        "must not have a query or a fragment");
    return new Api(baseUrl.toASCIIString().replaceAll("/+$", ""), addHeaders, dialect);
  }
}
