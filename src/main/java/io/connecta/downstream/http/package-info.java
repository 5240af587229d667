/**
 * The one engine for plain HTTP APIs, on which {@code api} connectors and the HTTP providers run.
 */
@NullMarked
package io.connecta.downstream.http;

import org.jspecify.annotations.NullMarked;
