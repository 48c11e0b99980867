package heddle;

import heddle.Program.BatchRun;
import heddle.Program.Input;
import heddle.Program.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.fs.Path;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A query that runs once, over files and topics that end. Its rows and dead letters are staged as
 * JSON for Heddle to commit. The job is never restarted, so nothing is counted or staged twice.
 */
final class Batch {
  /** As the staging topic allows. A dead letter holds a whole record, in base64. */
  private static final int MAX_RECORD_BYTES = 16 << 20;

  /** The pairs of {@link Reading} for one input. */
  static DataStream<RowData> pairs(
      StreamExecutionEnvironment env, Input input, Reading reading, BatchRun run) {
    Origin origin = run.origins().get(input.topic());
    DataStream<RowData> pairs;
    if (origin.files() != null) {
      pairs =
          env.fromData(origin.files().stream().map(file -> new String[] {file.path(), file.name()}).toList())
              .rebalance()
              .flatMap(new FileRows(reading, origin.csv()), reading.getProducedType());
    } else if (origin.ends().isEmpty()) {
      pairs = env.fromData(List.of(), reading.getProducedType());
    } else {
      var ends = new HashMap<TopicPartition, Long>();
      origin.ends().forEach(end -> ends.put(new TopicPartition(end.topic(), end.partition()), end.offset()));
      var source =
          Sources.committed(run.kafka(), reading)
              .setPartitions(ends.keySet())
              .setStartingOffsets(OffsetsInitializer.earliest())
              .setBounded(OffsetsInitializer.offsets(ends))
              .build();
      pairs = env.fromSource(source, WatermarkStrategy.noWatermarks(), input.topic());
    }
    return counted(pairs, "rowsRead");
  }

  static void attach(Query query, BatchRun run) {
    stage(query.result, query.type, "rows", 0, run);
    stage(query.letters(), Reading.LETTER, "rowsBad", 1, run);
  }

  private static void stage(DataStream<RowData> rows, RowType type, String name, int partition, BatchRun run) {
    var json = new JsonWriter(type);
    var sink = run.folder() != null ? inFolder(json, new Path(run.folder(), name)) : inTopic(json, partition, run);
    // A sorted result comes from one subtask, and would lose its order among several.
    counted(rows, name).sinkTo(sink).name(name).setParallelism(rows.getParallelism());
  }

  private static Sink<RowData> inFolder(JsonWriter json, Path folder) {
    return FileSink.<RowData>forRowFormat(
            folder,
            (row, out) -> {
              out.write(json.serialize(row));
              out.write('\n');
            })
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .build();
  }

  private static Sink<RowData> inTopic(JsonWriter json, int partition, BatchRun run) {
    var properties = new Properties();
    properties.putAll(run.kafka());
    properties.put("max.request.size", String.valueOf(MAX_RECORD_BYTES));
    properties.put("batch.size", String.valueOf(256 << 10));
    String topic = run.topic();
    return KafkaSink.<RowData>builder()
        .setKafkaProducerConfig(properties)
        .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
        .setRecordSerializer((row, sink, time) -> new ProducerRecord<>(topic, partition, null, json.serialize(row)))
        .build();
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
