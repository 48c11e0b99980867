package heddle;

import heddle.Program.Deployment;
import heddle.Program.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.*;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.header.Header;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Counts a query's rows and dead letters, and writes them to Kafka. */
final class Sinks {
  static void attach(Query query, Program program) {
    var deployment = program.deployment();
    write(query.result, "rows", new Rows(query.type, program.output()), deployment);
    String letterTopic = deployment.deadLetterTopic();
    write(query.letters(), "rowsBad", letterTopic == null ? null : new Letters(letterTopic), deployment);
  }

  /** Without {@code records} nothing is written, and the count so far is still kept. */
  private static void write(DataStream<RowData> rows, String name, Records records, Deployment deployment) {
    var counted = rows.map(new Tally(name, deployment), rows.getType()).name("count").uid("count/" + name);
    if (records == null) {
      counted.sinkTo(new DiscardingSink<>());
      return;
    }
    var properties = new Properties();
    properties.putAll(deployment.kafka());
    properties.put("transaction.timeout.ms", String.valueOf(deployment.transactionTimeoutMs()));
    var sink = KafkaSink.<RowData>builder().setKafkaProducerConfig(properties).setRecordSerializer(records);
    if (deployment.transactionPrefix() == null) {
      sink.setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE);
    } else {
      // Otherwise each checkpoint takes a new transactional id, which brokers remember for a week.
      sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
          .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
          .setTransactionalIdPrefix(deployment.transactionPrefix() + "-" + name);
    }
    counted.sinkTo(sink.build()).name(records.topic).uid("write/" + name);
  }

  private abstract static class Records
      implements KafkaRecordSerializationSchema<RowData>, KafkaDatasetFacetProvider {
    final String topic;

    Records(String topic) {
      this.topic = topic;
    }

    /** The sink looks there for the transactions that a crash left open. */
    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
      var topics = DefaultKafkaDatasetIdentifier.ofTopics(List.of(topic));
      return Optional.of(new DefaultKafkaDatasetFacet(topics));
    }
  }

  private static final class Rows extends Records {
    private final int[] keyColumns;
    private final SerializationSchema<RowData> key;
    private final SerializationSchema<RowData> value;

    Rows(RowType type, Output output) {
      super(output.topic());
      keyColumns = output.key().stream().mapToInt(type::getFieldIndex).toArray();
      var keyType = (RowType) Projection.of(keyColumns).project(type);
      boolean avro = output.format().equals("avro");
      key = avro ? new AvroWriter(keyType, output.keySchemaId()) : new JsonWriter(keyType);
      value = avro ? new AvroWriter(type, output.valueSchemaId()) : new JsonWriter(type);
    }

    /** Stamped with the time of writing: an old event time would have retention delete it at once. */
    @Override
    public ProducerRecord<byte[], byte[]> serialize(RowData row, KafkaSinkContext sink, Long time) {
      boolean takesBack = row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE;
      return new ProducerRecord<>(
          topic,
          keyColumns.length == 0 ? null : key.serialize(ProjectedRowData.from(keyColumns).replaceRow(row)),
          takesBack ? null : value.serialize(row));
    }
  }

  private static final class Letters extends Records {
    Letters(String topic) {
      super(topic);
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(RowData letter, KafkaSinkContext sink, Long time) {
      var headers = new ArrayList<Header>();
      for (int at = 0; at < letter.getArray(4).size(); at++) {
        RowData header = letter.getArray(4).getRow(at, 2);
        headers.add(new RecordHeader(header.getString(0).toString(), bytes(header, 1)));
      }
      Long created = letter.getLong(2) < 0 ? null : letter.getLong(2);
      return new ProducerRecord<>(topic, null, created, bytes(letter, 0), bytes(letter, 1), headers);
    }

    private static byte[] bytes(RowData row, int at) {
      return row.isNullAt(at) ? null : row.getBinary(at);
    }
  }
}
