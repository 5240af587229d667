package io.connecta.testing;

import com.zaxxer.hikari.HikariDataSource;
import io.connecta.json.Text;
import io.connecta.store.DataSources;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;

/** An empty database that several gateways can share, and that a test can take down. */
public final class TestDatabase implements AutoCloseable {
  private final HikariDataSource pool =
      DataSources.pooled("jdbc:h2:mem:" + Text.randomId() + ";LOCK_TIMEOUT=10000", "sa", "");
  private volatile BooleanSupplier down = () -> false;

  /** While this says true, asking for a connection fails. It is asked once for each. */
  public void failWhen(BooleanSupplier down) {
    this.down = down;
  }

  public DataSource dataSource() {
    return (DataSource)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, args) -> {
              if (method.getName().equals("getConnection") && down.getAsBoolean()) {
                throw new SQLException("The test has taken the database down", "08001");
              }
              try {
                return method.invoke(pool, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  @Override
  public void close() {
    pool.close();
  }
}
