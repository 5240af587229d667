/** What every part shares with the application server: beans, threads, start-up and shutdown. */
@NullMarked
package io.connecta.lifecycle;

import org.jspecify.annotations.NullMarked;
