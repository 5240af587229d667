/** Wiring, start-up and shutdown, the order of routes, and health. */
@NullMarked
package io.connecta.app;

import org.jspecify.annotations.NullMarked;
