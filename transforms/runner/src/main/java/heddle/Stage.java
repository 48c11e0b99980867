package heddle;

import heddle.Program.BatchRun;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Writes rows as JSON where a batch run is staged. Flink's own sinks put a shuffle before their
 * committers, each with 16 MB of network buffers, and here it is Heddle that commits.
 */
final class Stage implements Sink<RowData> {
  /** As the staging topic allows. A dead letter holds a whole record, in base64. */
  private static final int MAX_RECORD_BYTES = 16 << 20;

  private final JsonWriter json;
  private final BatchRun run;
  private final String name;
  private final int partition;

  /** In a folder each subtask has a file whose name begins with {@code name}. */
  Stage(RowType type, BatchRun run, String name, int partition) {
    json = new JsonWriter(type);
    this.run = run;
    this.name = name;
    this.partition = partition;
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) throws IOException {
    if (run.folder() == null) return new ToTopic();
    var file = Path.of(run.folder(), "%s-%03d".formatted(name, context.getTaskInfo().getIndexOfThisSubtask()));
    try {
      return new ToFile(new BufferedOutputStream(Files.newOutputStream(file), 256 << 10));
    } catch (NoSuchFileException error) {
      throw new Refusal("Flink's TaskManager does not see " + run.folder());
    }
  }

  private final class ToFile implements SinkWriter<RowData> {
    private final OutputStream out;

    ToFile(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(RowData row, Context context) throws IOException {
      out.write(json.serialize(row));
      out.write('\n');
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }

  /** The producer is idempotent, as it is by default, so its retries repeat nothing. */
  private final class ToTopic implements SinkWriter<RowData> {
    private final KafkaProducer<byte[], byte[]> producer;
    private volatile Exception failure;

    ToTopic() {
      var properties = new Properties();
      properties.putAll(run.kafka());
      properties.put("max.request.size", String.valueOf(MAX_RECORD_BYTES));
      properties.put("batch.size", String.valueOf(256 << 10));
      producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void write(RowData row, Context context) throws IOException {
      if (failure != null) throw new IOException(failure);
      producer.send(
          new ProducerRecord<>(run.topic(), partition, null, json.serialize(row)),
          (written, error) -> {
            if (error != null) failure = error;
          });
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
      producer.flush();
      if (failure != null) throw new IOException(failure);
    }

    @Override
    public void close() {
      producer.close(Duration.ZERO);
    }
  }
}
