/** Worker processes that run untrusted JavaScript. */
@NullMarked
package io.connecta.sandbox;

import org.jspecify.annotations.NullMarked;
