package io.connecta.admission;

/** The right to run. Closing gives it back; closing twice is harmless. */
public interface Permit extends AutoCloseable {
  Permit FREE = () -> {};

  @Override
  void close();
}
