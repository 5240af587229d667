/** The operator's door: pages, their API, sign-in and OAuth routes. */
@NullMarked
package io.connecta.console;

import org.jspecify.annotations.NullMarked;
