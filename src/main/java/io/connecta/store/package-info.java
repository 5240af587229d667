/** The database: its connections, migrations, transactions and clock. */
@NullMarked
package io.connecta.store;

import org.jspecify.annotations.NullMarked;
