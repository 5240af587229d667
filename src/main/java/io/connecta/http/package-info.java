/** The one outgoing HTTP client. */
@NullMarked
package io.connecta.http;

import org.jspecify.annotations.NullMarked;
