package io.connecta.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How every outgoing request reaches the network. */
public record NetworkSettings(@Nullable Path caFile) {}
