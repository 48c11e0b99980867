package heddle;

import heddle.Program.Deployment;
import heddle.Program.Input;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.record.TimestampType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** The rows of an input, from Kafka, a batch run's origin or its samples, with the dead letters on the side. */
final class Sources {
  static final OutputTag<RowData> LETTERS =
      new OutputTag<>("letters", InternalTypeInfo.of(Reading.LETTER));

  static SingleOutputStreamOperator<RowData> rows(
      StreamExecutionEnvironment env, Program program, Input input) {
    var deployment = program.deployment();
    var reading =
        deployment == null
            ? new Reading(input, program.registry(), "preview", true)
            : new Reading(
                input, program.registry(), deployment.connector(), deployment.deadLetterTopic() != null);
    DataStream<RowData> pairs;
    if (deployment != null) pairs = kafka(env, input, reading, deployment);
    else if (program.batch() != null) pairs = Batch.pairs(env, input, reading, program.batch());
    else pairs = samples(env, input, reading);
    return pairs
        .process(new Split(reading.row.getFieldCount()), InternalTypeInfo.of(reading.row))
        .name(input.topic());
  }

  private static DataStream<RowData> samples(
      StreamExecutionEnvironment env, Input input, Reading reading) {
    var pairs = new ArrayList<RowData>();
    for (var sample : input.samples()) {
      var record =
          new ConsumerRecord<byte[], byte[]>(
              input.topic(), sample.partition(), sample.offset(), sample.timestamp(),
              TimestampType.CREATE_TIME, -1, -1, null, sample.value(), new RecordHeaders(),
              Optional.empty());
      reading.deserialize(record, new ListCollector<>(pairs));
    }
    return pairs.isEmpty() ? nothing(env, reading) : env.fromData(pairs, reading.getProducedType());
  }

  /** Flink's source of given data fails if it is given none. */
  static DataStream<RowData> nothing(StreamExecutionEnvironment env, Reading reading) {
    return env.fromSequence(0, 0).flatMap((number, out) -> {}, reading.getProducedType());
  }

  private static DataStream<RowData> kafka(
      StreamExecutionEnvironment env, Input input, Reading reading, Deployment deployment) {
    var positions = new HashMap<TopicPartition, Long>();
    for (var at : deployment.positions()) {
      positions.put(new TopicPartition(at.topic(), at.partition()), at.offset());
    }
    positions.keySet().removeIf(partition -> !partition.topic().equals(input.topic()));
    var source =
        committed(deployment.kafka(), reading)
            .setProperty("partition.discovery.interval.ms", "30000")
            .setTopics(input.topic())
            .setGroupId(deployment.group())
            .setStartingOffsets(
                !positions.isEmpty()
                    ? OffsetsInitializer.offsets(positions)
                    : deployment.fromLatest()
                        ? OffsetsInitializer.latest()
                        : OffsetsInitializer.earliest())
            .build();
    return env.fromSource(source, watermarks(input, reading), input.topic())
        .uid("read/" + deployment.readEpoch() + "/" + input.topic());
  }

  static KafkaSourceBuilder<RowData> committed(Map<String, String> kafka, Reading reading) {
    var properties = new Properties();
    properties.putAll(kafka);
    properties.put("isolation.level", "read_committed");
    properties.put("allow.auto.create.topics", "false");
    return KafkaSource.<RowData>builder().setProperties(properties).setDeserializer(reading);
  }

  private static WatermarkStrategy<RowData> watermarks(Input input, Reading reading) {
    var time = input.eventTime();
    if (time == null) return WatermarkStrategy.noWatermarks();
    int width = reading.row.getFieldCount();
    int column = reading.timeColumn;
    return WatermarkStrategy.<RowData>forBoundedOutOfOrderness(seconds(time.delaySeconds()))
        .withIdleness(seconds(time.idleSeconds()))
        .withTimestampAssigner(
            (pair, recordTime) ->
                pair.isNullAt(0)
                    ? Long.MIN_VALUE
                    : pair.getRow(0, width).getTimestamp(column, 3).getMillisecond());
  }

  private static Duration seconds(double seconds) {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }

  private static final class Split extends ProcessFunction<RowData, RowData> {
    private final int width;

    Split(int width) {
      this.width = width;
    }

    @Override
    public void processElement(RowData pair, Context context, Collector<RowData> rows) {
      if (pair.isNullAt(0)) context.output(LETTERS, pair.getRow(1, Reading.LETTER.getFieldCount()));
      else rows.collect(pair.getRow(0, width));
    }
  }
}
