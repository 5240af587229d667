/** {@code connecta.yaml} as typed records, and every mistake in it with its key and line. */
@NullMarked
package io.connecta.config;

import org.jspecify.annotations.NullMarked;
