package io.connecta.config;

import org.jspecify.annotations.Nullable;

/** The {@code credentials} key. */
public record VaultSettings(@Nullable Secret encryptionKey) {}
