package io.connecta.config;

import java.util.Set;

/** A narrower endpoint, {@code /mcp/<name>}, for the listed subjects and groups. */
public record PoolSettings(
    Set<String> subjects, Set<String> groups, Choice tools, Choice readTools, Choice denyTools)
    implements Share {}
