package heddle;

import heddle.Program.BatchRun;
import heddle.Program.Input;
import heddle.Program.Origin;
import java.util.HashMap;
import java.util.HashSet;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;

/**
 * A query that runs once, over files and topics that end. Its rows and dead letters are staged as
 * JSON for Heddle to commit. The job is never restarted, so nothing is counted or staged twice.
 */
final class Batch {
  /** The pairs of {@link Reading} for one input. */
  static DataStream<RowData> pairs(
      StreamExecutionEnvironment env, Input input, Reading reading, BatchRun run) {
    Origin origin = run.origins().get(input.topic());
    DataStream<RowData> pairs;
    if (origin.files() != null) {
      pairs =
          env.fromSequence(0, origin.files().size() - 1)
              .flatMap(new FileRows(origin.files(), reading, origin.csv()), reading.getProducedType());
    } else if (origin.ends().isEmpty()) {
      pairs = Sources.nothing(env, reading);
    } else {
      var ends = new HashMap<TopicPartition, Long>();
      origin.ends().forEach(end -> ends.put(new TopicPartition(end.topic(), end.partition()), end.offset()));
      var source =
          Sources.committed(run.kafka(), reading)
              .setPartitions(new HashSet<>(ends.keySet()))
              .setStartingOffsets(OffsetsInitializer.earliest())
              .setBounded(OffsetsInitializer.offsets(ends))
              .build();
      pairs = env.fromSource(source, WatermarkStrategy.noWatermarks(), input.topic());
    }
    return counted(pairs, "rowsRead");
  }

  static void attach(Query query, BatchRun run) {
    stage(query.result, "rows", new Stage(query.type, run, "rows", 0));
    // Each input's on their own, since their union would be a shuffle.
    var letters = query.lettersByInput();
    for (int at = 0; at < letters.size(); at++) {
      stage(letters.get(at), "rowsBad", new Stage(Reading.LETTER, run, "letters-" + at, 1));
    }
  }

  private static void stage(DataStream<RowData> rows, String name, Stage stage) {
    // A sorted result comes from one subtask, and would lose its order among several.
    counted(rows, name).sinkTo(stage).name(name).setParallelism(rows.getParallelism());
  }

  private static DataStream<RowData> counted(DataStream<RowData> rows, String name) {
    return rows.map(new Counter(name), rows.getType()).name("count").setParallelism(rows.getParallelism());
  }

  private static final class Counter extends RichMapFunction<RowData, RowData> {
    private final String name;
    private transient LongCounter count;

    Counter(String name) {
      this.name = name;
    }

    @Override
    public void open(OpenContext context) {
      count = getRuntimeContext().getLongCounter("heddle." + name);
    }

    @Override
    public RowData map(RowData row) {
      count.add(1);
      return row;
    }
  }
}
