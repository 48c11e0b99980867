package heddle;

import java.nio.charset.StandardCharsets;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Keeps a query's changes and dead letters in accumulators, which Flink shows as JSON arrays. */
final class Preview extends RichMapFunction<RowData, Boolean> {
  private static final int MAX_CHARACTERS = 2_000_000;

  private final String name;
  private final JsonWriter json;
  private final ListAccumulator<String> changes = new ListAccumulator<>();
  private long characters;

  private Preview(String name, RowType type) {
    this.name = name;
    json = new JsonWriter(type);
  }

  static void attach(Query query) {
    keep(query.result, "rows", query.type);
    keep(query.letters(), "letters", Reading.LETTER);
  }

  private static void keep(DataStream<RowData> rows, String name, RowType type) {
    rows.map(new Preview(name, type)).sinkTo(new DiscardingSink<>());
  }

  @Override
  public void open(OpenContext context) {
    getRuntimeContext().addAccumulator(name, changes);
  }

  /** Each change is a pair of its kind and its row. A null says that the rest is left out. */
  @Override
  public Boolean map(RowData row) {
    if (characters > MAX_CHARACTERS) return false;
    String text = new String(json.serialize(row), StandardCharsets.UTF_8);
    characters += text.length();
    changes.add(characters > MAX_CHARACTERS ? "null" : "[\"" + row.getRowKind() + "\"," + text + "]");
    return true;
  }
}
