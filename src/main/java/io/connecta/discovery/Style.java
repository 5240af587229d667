package io.connecta.discovery;

import org.jspecify.annotations.Nullable;

/**
 * How a tool is presented.
 *
 * @param format null for no schemas
 */
record Style(Use use, @Nullable Format format, boolean fullDescription, boolean keys) {
  enum Use {
    GROUPED,
    FLAT,
    DESCRIBE
  }
}
