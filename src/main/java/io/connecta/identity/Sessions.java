package io.connecta.identity;

import io.connecta.connector.Caller;
import io.connecta.json.Json;
import io.connecta.json.Text;
import io.connecta.lifecycle.Chore;
import io.connecta.lifecycle.Service;
import io.connecta.store.Database;
import jakarta.inject.Inject;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Browser sessions. They live in the database, under a digest, and so work on every replica. */
@Service
final class Sessions implements Chore {
  private static final String COOKIE = "connecta_session";

  /** A working day. Until it ends, a session keeps the groups that a provider gave it. */
  private static final Duration LIFE = Duration.ofHours(8);

  private final Database database;
  private final Doors doors;
  private final Roster roster;
  private final Clock clock;

  @Inject
  Sessions(Database database, Doors doors, Roster roster, Clock clock) {
    this.database = database;
    this.doors = doors;
    this.roster = roster;
    this.clock = clock;
  }

  /**
   * Replaces the browser's session, and returns the {@code Set-Cookie} value.
   *
   * @throws Database.Conflict if this attempt at signing in has opened a session before
   */
  String open(HttpServletRequest request, Caller person, String attempt) {
    Door door = doors.of(request);
    String cookie = Text.randomToken();
    Row row = new Row();
    row.id = idOf(door, cookie);
    row.attempt = Text.digest(attempt);
    row.proof = proof(cookie, person);
    row.caller = Json.MAPPER.writeValueAsBytes(person);
    row.expiresAt = clock.millis() + LIFE.toMillis();
    database.update(entities -> entities.persist(row));
    end(request, door);
    return door.setCookie(COOKIE, cookie, LIFE);
  }

  @Nullable Caller caller(HttpServletRequest request) {
    Door door = doors.of(request);
    String cookie = door.cookie(request, COOKIE);
    if (cookie == null) {
      return null;
    }
    Row row = database.read(entities -> entities.find(Row.class, idOf(door, cookie)));
    if (row == null || row.expiresAt <= clock.millis()) {
      return null;
    }
    Caller person = Json.MAPPER.readValue(row.caller, Caller.class);
    return row.proof.equals(proof(cookie, person)) ? roster.current(person) : null;
  }

  /** Returns the {@code Set-Cookie} value. */
  String close(HttpServletRequest request) {
    Door door = doors.of(request);
    end(request, door);
    return door.setCookie(COOKIE, "", Duration.ZERO);
  }

  /** The row stays until it expires, so that its attempt stays used. */
  private void end(HttpServletRequest request, Door door) {
    String cookie = door.cookie(request, COOKIE);
    if (cookie != null) {
      database.update(
          entities ->
              entities
                  .createQuery("UPDATE BrowserSession s SET s.proof = '' WHERE s.id = :id")
                  .setParameter("id", idOf(door, cookie))
                  .executeUpdate());
    }
  }

  /** A session of one door opens nothing at the other. */
  private static String idOf(Door door, String cookie) {
    return Text.digest(door.home() + " " + cookie);
  }

  /** Ends an operator's sessions with a change of password, yet is no help in guessing one. */
  private String proof(String cookie, Caller person) {
    return Text.digest(cookie + roster.password(person.actor()));
  }

  @Override
  public Duration period() {
    return Duration.ofHours(1);
  }

  @Override
  public void run() {
    database.sweep("DELETE FROM BrowserSession s WHERE s.expiresAt <= :time", clock.millis());
  }

  @Entity(name = "BrowserSession")
  @Table(name = "browser_session")
  public static class Row {
    @Id String id;
    String attempt;
    String proof;
    byte[] caller;

    @Column(name = "expires_at")
    long expiresAt;
  }
}
