package io.connecta.config;

/** Versioned team pages. */
public record ArtifactSettings(@Default("false") boolean enabled) {}
