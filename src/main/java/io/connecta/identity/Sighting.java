package io.connecta.identity;

import io.connecta.connector.Caller;

/** A person, as their identity provider described them at some instant. */
record Sighting(Caller caller, String label, long at) {}
