package io.connecta.http;

import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An outgoing request.
 *
 * @param repeatable whether it changes nothing, and so may go once more after a stale connection
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Request(
    String method,
    URI url,
    Map<String, String> headers,
    byte @Nullable [] body,
    boolean repeatable) {}
