/** The one way in which JSON is read and written, and measures of text. */
@NullMarked
package io.connecta.json;

import org.jspecify.annotations.NullMarked;
