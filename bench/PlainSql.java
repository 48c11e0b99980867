import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** The baseline of the transform benchmark: each argument is a statement of plain Flink SQL. */
public class PlainSql {
  public static void main(String[] statements) {
    var tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    for (String statement : statements) tables.executeSql(statement);
  }
}
