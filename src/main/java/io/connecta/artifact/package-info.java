/** Versioned team pages that agents publish and keep fresh. */
@NullMarked
package io.connecta.artifact;

import org.jspecify.annotations.NullMarked;
