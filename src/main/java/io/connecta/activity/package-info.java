/** The payload-free log of calls, and the metrics drawn from it. */
@NullMarked
package io.connecta.activity;

import org.jspecify.annotations.NullMarked;
