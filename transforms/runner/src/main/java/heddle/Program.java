package heddle;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** What Heddle asks of the runner. src/features/transforms/runner.ts has the same shapes. */
record Program(
    String sql,
    Map<String, String> functions,
    List<Input> inputs,
    Output output,
    Registry.Address registry,
    Deployment deployment,
    BatchRun batch)
    implements Serializable {

  record Column(String name, String type) implements Serializable {}

  /** {@code from} is field, record, epochMillis or epochSeconds. */
  record EventTime(String column, String from, double delaySeconds, double idleSeconds)
      implements Serializable {}

  record Sample(int partition, long offset, long timestamp, byte[] value) implements Serializable {}

  /**
   * The last of {@code avroSchemas} gives the defaults of fields that older records lack. In a batch
   * run, {@code topic} is only the table's name.
   */
  record Input(
      String topic,
      String format,
      List<Column> columns,
      List<String> avroSchemas,
      EventTime eventTime,
      boolean skipTombstones,
      List<Sample> samples)
      implements Serializable {}

  record Output(String topic, String format, List<String> key, int keySchemaId, int valueSchemaId)
      implements Serializable {}

  record Position(String topic, int partition, long offset) implements Serializable {}

  /**
   * Null unless the program is to run on Kafka. A higher epoch leaves the saved offsets, or the
   * query's saved state, behind. {@code savepoint} is the id of the snapshot that it starts from,
   * if a clean stop took that.
   */
  record Deployment(
      String connector,
      Map<String, String> kafka,
      String group,
      String deadLetterTopic,
      String transactionPrefix,
      long transactionTimeoutMs,
      boolean fromLatest,
      List<Position> positions,
      int readEpoch,
      int stateEpoch,
      long savepoint)
      implements Serializable {}

  record File(String path, String name) implements Serializable {}

  record Csv(char delimiter, boolean header) implements Serializable {}

  /** Either the ends of a topic's partitions that hold records, or files. */
  record Origin(List<Position> ends, List<File> files, Csv csv) implements Serializable {}

  /** Null unless the program is to run once. It is staged in {@code folder}, or else {@code topic}. */
  record BatchRun(Map<String, Origin> origins, Map<String, String> kafka, String folder, String topic)
      implements Serializable {}
}
