package io.connecta.downstream;

import io.connecta.connector.Connector;
import io.connecta.credential.Authorizer;
import io.connecta.http.Outbound;
import io.connecta.lifecycle.Threads;
import java.time.Clock;
import java.util.function.Function;

/**
 * What the running gateway lends to a connector.
 *
 * @param beans finds the CDI bean of a Java connector by its name
 */
public record Plumbing(
    Outbound outbound,
    Authorizer authorizer,
    Threads threads,
    Clock clock,
    Function<String, Connector> beans) {}
