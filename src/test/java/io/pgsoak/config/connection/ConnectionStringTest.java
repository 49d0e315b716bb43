package io.pgsoak.config.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.model.SoakException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionStringTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:p%40ss%20w+rd@db1:6432/my%20db?sslmode=require",
                "postgresql://me:p@ss%20w+rd@db1:6432/my%20db?sslmode=require",
                "postgresql:///my%20db?host=db1&port=6432&user=me&password=p%40ss%20w+rd&sslmode=require",
                "jdbc:postgresql://db1:6432/my+db?user=me&password=p%40ss+w%2Brd&sslmode=require",
                " host=db1 port = 6432 dbname='my db' user=me password=p@ss\\ w+rd sslmode=require "
            })
    void everyFormMeansTheSame(String text) {
        assertThat(ConnectionString.parse(text, Map.of()))
                .isEqualTo(new ConnectionString(
                        List.of(new ConnectionString.Address("db1", 6432)),
                        "my db",
                        "me",
                        "p@ss w+rd",
                        Map.of("sslmode", "require")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://a,b:2/d?target_session_attrs=read-write | postgresql://a:5432,b:2/d?target_session_attrs=read-write
            jdbc:postgresql://a/d?targetServerType=master&ssl  | postgresql://a:5432/d?sslmode=verify-full&target_session_attrs=read-write
            host=db1 hostaddr=10.0.0.1                         | postgresql://10.0.0.1:5432/?host=db1&hostaddr=10.0.0.1
            options=-ca.b=hunter2 sslfactoryarg=hunter2        | postgresql://localhost:5432/?options=****&sslfactoryarg=****
            postgres://me:hunter2@[::1]:7/d                    | postgresql://me:****@[::1]:7/d
            host=/var/run/postgresql dbname=d                  | postgresql://%2Fvar%2Frun%2Fpostgresql:5432/d
            host=a,b port=7 keepalives=1                       | postgresql://a:7,b:7/
            postgres://                                        | postgresql://localhost:5432/
            """)
    void isShownMaskedInAFormThatReadsBack(String text, String shown) {
        assertThat(ConnectionString.parse(text, Map.of())).hasToString(shown);
        assertThat(ConnectionString.parse(shown, Map.of())).hasToString(shown);
    }

    @Test
    void theEnvironmentFillsInButNeitherOverridesNorChooses() {
        Map<String, String> environment =
                Map.of("PGHOST", "other", "PGPORT", "7", "PGUSER", "env", "PGPASSWORD", "pw", "PGDATABASE", "envdb");
        assertThat(ConnectionString.parse("postgres://me@db1", environment))
                .isEqualTo(new ConnectionString(
                        List.of(new ConnectionString.Address("db1", 7)), "envdb", "me", "pw", Map.of()));
        assertThat(new Config(new ConfigTree(Defaults.tree(), environment).merged(), environment)
                        .target()
                        .url())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mysql://me:hunter2@h/d               | mysql://, which is not PostgreSQL
            postgres://me:hunter2/d              | no number from 1 to 65535
            postgres://me:hunter2/x@h/d          | write / as %2F
            postgres://me:hunter2?x@h/d          | ? as %3F
            postgres://me:hunter2%@h/d           | Write % as %25
            postgres://h/d?pasword=hunter2       | Did you mean password?
            postgres://h/d?sslmode=yes           | unknown sslmode
            host=h password='hunter2             | neither a PostgreSQL URL nor key=value
            me:hunter2@h/d                       | neither a PostgreSQL URL nor key=value
            host=a,b,c port=1,2                  | 3 hosts but 2 ports
            host='h/d?socketFactory=x'           | no name, address or socket directory
            hostaddr=db1                         | no IP address
            service=absent password=hunter2      | 'absent', which is not defined
            sslrootcert=system sslmode=require   | weak sslmode
            ""                                   | is empty
            """)
    void aBadOneIsExplainedWithoutBeingRepeated(String text, String expected) {
        assertThatThrownBy(() -> ConnectionString.parse(text, Map.of()))
                .isInstanceOfSatisfying(
                        SoakException.class,
                        error -> assertThat(error.problem() + " " + error.hint())
                                .contains(expected)
                                .doesNotContain("hunter2"));
    }
}
