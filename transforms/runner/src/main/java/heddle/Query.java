package heddle;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.types.Row;

/** The user's SELECT, planned over its inputs. The tables are objects, so no SQL is put together. */
final class Query {
  final RowType type;
  final DataStream<RowData> result;

  /** Whether it takes back rows that it has given. */
  boolean updates;

  /** Names each operator that holds state. Saved state fits a query with the same names. */
  final List<String> state = new ArrayList<>();

  private final Map<String, SingleOutputStreamOperator<RowData>> inputs = new LinkedHashMap<>();
  private final StreamTableEnvironment tables;

  Query(StreamExecutionEnvironment env, Program program) {
    tables = StreamTableEnvironment.create(env);
    for (var input : program.inputs()) {
      var rows = Sources.rows(env, program, input);
      var schema = Schema.newBuilder();
      if (input.eventTime() != null) schema.watermark(input.eventTime().column(), "SOURCE_WATERMARK()");
      tables.createTemporaryView("`" + input.topic() + "`", rows, schema.build());
      inputs.put(input.topic(), rows);
    }
    for (var function : program.functions().entrySet()) {
      Refusal.blame(() -> register(function.getKey(), function.getValue()), "functions", function.getKey());
    }

    Table table = Refusal.blame(() -> tables.sqlQuery(program.sql()), "sql");
    DataType row = table.getResolvedSchema().toSourceRowDataType();
    type = (RowType) row.getLogicalType();
    var key = program.output().key();
    for (String column : key) {
      if (type.getFieldIndex(column) >= 0) continue;
      throw new Refusal("names " + column + ", which the query does not select", "output", "key");
    }
    result = Refusal.blame(() -> rows(table, row, key), "sql");
    nameState(program.deployment() == null ? 0 : program.deployment().stateEpoch());
  }

  /** The inputs that the query reads. */
  List<String> topics() {
    return topicsOf(result.getTransformation());
  }

  DataStream<RowData> letters() {
    return lettersByInput().stream().reduce(DataStream::union).orElseThrow();
  }

  List<DataStream<RowData>> lettersByInput() {
    return inputs.values().stream()
        .<DataStream<RowData>>map(rows -> rows.getSideOutput(Sources.LETTERS))
        .toList();
  }

  private Void register(String name, String className) throws Exception {
    var loader = Thread.currentThread().getContextClassLoader();
    try {
      var function = Class.forName(className, false, loader).asSubclass(UserDefinedFunction.class);
      tables.createTemporarySystemFunction(name, function);
      return null;
    } catch (ClassNotFoundException | ClassCastException error) {
      throw new Refusal("the jar has no Flink function " + className, "functions", name);
    }
  }

  private DataStream<RowData> rows(Table table, DataType row, List<String> key) {
    try {
      return tables.toDataStream(table, DataTypeUtils.toInternalDataType(row));
    } catch (TableException error) {
      // Asking for inserts alone is the one way to learn whether a query updates.
      if (!error.getMessage().startsWith("Table sink")) throw error;
    }
    updates = true;
    var schema = Schema.newBuilder();
    for (int at = 0; at < type.getFieldCount(); at++) {
      String name = type.getFieldNames().get(at);
      DataType column = row.getChildren().get(at).nullable();
      schema.column(name, key.contains(name) ? column.notNull() : column);
    }
    if (!key.isEmpty()) schema.primaryKey(key);
    var mode = key.isEmpty() ? ChangelogMode.all() : ChangelogMode.upsert();
    var converter = DataStructureConverters.getConverter(row);
    return tables
        .toChangelogStream(table, schema.build(), mode)
        .map(new Internal(converter), InternalTypeInfo.of(type));
  }

  /**
   * Flink matches saved state to operators by their place in the graph, so a SUM would be given a
   * COUNT's state. Here an operator is named by what it computes, and from what.
   */
  private void nameState(int epoch) {
    var meanings = new ArrayList<String>();
    for (var step : new LinkedHashSet<>(result.getTransformation().getTransitivePredecessors())) {
      boolean keyed =
          step instanceof OneInputTransformation<?, ?> one && one.getStateKeySelector() != null
              || step instanceof TwoInputTransformation<?, ?, ?> two && two.getStateKeySelector1() != null
              || step instanceof KeyedMultipleInputTransformation;
      if (!keyed) continue;
      String meaning =
          step.getDescription().replaceFirst("^\\[\\d+]:", "")
              + step.getInputs().stream().map(input -> input.getOutputType().toString()).toList()
              + topicsOf(step)
              + tables.getConfig().getIdleStateRetention().isZero();
      meanings.add(meaning);
      String unique = meaning + Collections.frequency(meanings, meaning);
      String name = UUID.nameUUIDFromBytes(unique.getBytes(StandardCharsets.UTF_8)).toString();
      step.setUid("state/" + epoch + "/" + name);
      state.add(name);
    }
    Collections.sort(state);
  }

  private List<String> topicsOf(Transformation<?> step) {
    var before = step.getTransitivePredecessors();
    return inputs.keySet().stream()
        .filter(topic -> before.contains(inputs.get(topic).getTransformation()))
        .sorted()
        .toList();
  }

  private static final class Internal extends RichMapFunction<Row, RowData> {
    private final DataStructureConverter<Object, Object> converter;

    Internal(DataStructureConverter<Object, Object> converter) {
      this.converter = converter;
    }

    @Override
    public void open(OpenContext context) {
      converter.open(getRuntimeContext().getUserCodeClassLoader());
    }

    @Override
    public RowData map(Row row) {
      return (RowData) converter.toInternal(row);
    }
  }
}
