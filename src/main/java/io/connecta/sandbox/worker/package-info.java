/**
 * The worker JVM, and the frames that it exchanges with the gateway. It has only the JDK and
 * GraalJS.
 */
@NullMarked
package io.connecta.sandbox.worker;

import org.jspecify.annotations.NullMarked;
