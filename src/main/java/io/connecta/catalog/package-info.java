/** The configured connectors, their cached catalogs, and each caller's view of them. */
@NullMarked
package io.connecta.catalog;

import org.jspecify.annotations.NullMarked;
