/** The command line. */
@NullMarked
package io.connecta.cli;

import org.jspecify.annotations.NullMarked;
