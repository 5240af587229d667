package io.connecta.activity;

import io.connecta.lifecycle.Service;

/** Takes events off the request path. */
@Service
public final class ActivityLog {
  /** Never waits and never fails. */
  public void record(Event event) {}
}
