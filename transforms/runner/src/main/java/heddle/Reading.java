package heddle;

import heddle.Program.Input;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.flink.table.data.*;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.*;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.Collector;

/** Turns each record of one input into a pair of a row and a dead letter, of which one is null. */
final class Reading implements KafkaRecordDeserializationSchema<RowData> {
  static final RowType LETTER =
      (RowType)
          parse(
              "ROW<k BYTES, v BYTES, created BIGINT, reason STRING,"
                  + " headers ARRAY<ROW<name STRING, content BYTES>>>");

  private static final long YEAR_10000_MS = 253_402_300_800_000L;

  /** As the query sees it, which differs from what is read in the event time alone. */
  final RowType row;

  /** -1 without an event time. */
  final int timeColumn;

  private final Input input;
  private final Registry.Address registry;
  private final RowType stored;
  private final String connector;
  private final boolean keepsLetters;
  private transient Function<byte[], GenericRowData> reader;

  Reading(Input input, Registry.Address registry, String connector, boolean keepsLetters) {
    this.input = input;
    this.registry = registry;
    this.connector = connector;
    this.keepsLetters = keepsLetters;
    var fields = new ArrayList<RowType.RowField>();
    for (var column : input.columns()) {
      String[] path = {"inputs", input.topic(), "columns", column.name()};
      var type = Refusal.blame(() -> Types.readable(parse(column.type())), path);
      if (input.format().equals("csv")) Refusal.blame(() -> CsvReader.parser(type), path);
      fields.add(new RowType.RowField(column.name(), type));
    }
    String[] path = {"inputs", input.topic(), "columns"};
    stored = Refusal.blame(() -> new RowType(false, fields), path);
    timeColumn = input.eventTime() == null ? -1 : placeEventTime(fields);
    row = new RowType(false, fields);
  }

  private static LogicalType parse(String type) {
    return LogicalTypeParser.parse(type, Reading.class.getClassLoader());
  }

  private int placeEventTime(ArrayList<RowType.RowField> fields) {
    var time = input.eventTime();
    int at = stored.getFieldIndex(time.column());
    var type = at < 0 ? null : stored.getTypeAt(at);
    String problem =
        switch (time.from()) {
          case "record" -> at < 0 ? null : "must be a new name, since it is added to the columns";
          case "field" ->
              type != null && type.is(LogicalTypeFamily.TIMESTAMP)
                  ? null
                  : "must name a TIMESTAMP or TIMESTAMP_LTZ column; for a number, set from";
          default ->
              type != null && type.is(LogicalTypeFamily.INTEGER_NUMERIC)
                  ? null
                  : "must name a column of whole numbers";
        };
    if (problem != null) throw new Refusal(problem, "inputs", input.topic(), "eventTime", "column");
    var seen = type instanceof TimestampType ? new TimestampType(3) : new LocalZonedTimestampType(3);
    if (at >= 0) fields.remove(at);
    else at = fields.size();
    fields.add(at, new RowType.RowField(time.column(), seen));
    return at;
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.ofFields(row.copy(true), LETTER);
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<RowData> out) {
    if (record.value() == null && input.skipTombstones()) return;
    RowData pair;
    try {
      pair = GenericRowData.of(read(record), null);
    } catch (BadRow bad) {
      if (!keepsLetters) {
        throw new IllegalArgumentException(
            "The record at offset %d of %s, partition %d, is bad, and deadLetters is off. %s"
                .formatted(record.offset(), record.topic(), record.partition(), bad.getMessage()));
      }
      pair = GenericRowData.of(null, letter(record, bad.getMessage()));
    }
    out.collect(pair);
  }

  private RowData read(ConsumerRecord<byte[], byte[]> record) {
    if (record.value() == null) throw new BadRow("The record is a tombstone");
    if (reader == null) {
      var parser = Registry.parser();
      Schema latest = null;
      for (String text : input.avroSchemas()) latest = parser.parse(text);
      reader =
          input.format().equals("avro")
              ? new AvroReader(stored, latest, new Registry(registry))
              : new JsonReader(stored);
    }
    GenericRowData values = reader.apply(record.value());
    if (timeColumn < 0) return values;
    var timed = new GenericRowData(row.getFieldCount());
    for (int at = 0; at < values.getArity(); at++) timed.setField(at, values.getField(at));
    long millis = eventTime(timed.getField(timeColumn), record.timestamp());
    timed.setField(timeColumn, TimestampData.fromEpochMillis(millis));
    return timed;
  }

  private long eventTime(Object value, long recordTime) {
    var time = input.eventTime();
    if (time.from().equals("record") && recordTime >= 0) return recordTime;
    if (value == null) throw new BadRow("is the event time, and is missing").inside(time.column());
    if (value instanceof TimestampData timestamp) return timestamp.getMillisecond();
    long number = ((Number) value).longValue();
    long factor = time.from().equals("epochSeconds") ? 1000 : 1;
    if (number >= 0 && number < YEAR_10000_MS / factor) return number * factor;
    throw new BadRow("is no time between the years 1970 and 9999").inside(time.column());
  }

  /** Its headers are those that Kafka Connect writes, so that one reader serves both. */
  RowData letter(ConsumerRecord<byte[], byte[]> record, String reason) {
    var headers = new ArrayList<RowData>();
    for (var header : record.headers()) {
      headers.add(GenericRowData.of(StringData.fromString(header.key()), header.value()));
    }
    Object[][] account = {
      {"topic", record.topic()},
      {"partition", record.partition()},
      {"offset", record.offset()},
      {"connector.name", connector},
      {"stage", "VALUE_CONVERTER"},
      {"exception.message", reason},
    };
    for (var entry : account) {
      var name = StringData.fromString("__connect.errors." + entry[0]);
      headers.add(GenericRowData.of(name, entry[1].toString().getBytes(StandardCharsets.UTF_8)));
    }
    return GenericRowData.of(
        record.key(),
        record.value(),
        record.timestamp(),
        StringData.fromString(reason),
        new GenericArrayData(headers.toArray()));
  }
}
