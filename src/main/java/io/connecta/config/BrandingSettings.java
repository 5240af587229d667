package io.connecta.config;

/** The name and look of the operator pages. */
public record BrandingSettings(@Default("Connecta") String productName) {}
