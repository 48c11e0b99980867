package example;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ParameterTool;

/** Copies a topic of text, and puts a running number before each record. Heddle sets up its checkpoints. */
public class NumberLines extends RichMapFunction<String, String> {
  public static void main(String[] args) throws Exception {
    var given = ParameterTool.fromArgs(args);
    var source =
        KafkaSource.<String>builder()
            .setBootstrapServers(given.getRequired("brokers"))
            .setTopics(given.getRequired("from"))
            .setValueOnlyDeserializer(new SimpleStringSchema())
            .build();
    var sink =
        KafkaSink.<String>builder()
            .setBootstrapServers(given.getRequired("brokers"))
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
            .setRecordSerializer(
                KafkaRecordSerializationSchema.<String>builder()
                    .setTopic(given.getRequired("to"))
                    .setValueSerializationSchema(new SimpleStringSchema())
                    .build())
            .build();

    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    // Saved state finds its operator by these ids, whatever else changes.
    env.fromSource(source, WatermarkStrategy.noWatermarks(), "lines")
        .uid("read " + given.get("from"))
        .keyBy(line -> 0)
        .map(new NumberLines())
        .uid("number")
        .sinkTo(sink)
        .uid("write");
    env.execute();
  }

  @Override
  public String map(String line) throws Exception {
    var last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", Long.class));
    last.update(last.value() == null ? 1 : last.value() + 1);
    return last.value() + " " + line;
  }
}
