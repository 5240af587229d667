package io.connecta.invocation;

import io.connecta.catalog.Scope;
import io.connecta.connector.Deadline;
import tools.jackson.databind.node.ObjectNode;

/**
 * One call to make.
 *
 * @param deadline covers catalog lookup, admission and the call
 * @param timing filled in as the call goes, whether or not it succeeds
 */
public record Invocation(
    Scope scope, String address, ObjectNode args, Deadline deadline, Timing timing) {}
