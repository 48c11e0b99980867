package heddle;

import heddle.Program.Csv;
import heddle.Program.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/**
 * Turns a file, given by its place in a list, into the pairs of {@link Reading}. Flink's own
 * formats tell neither the file nor the line of a bad row.
 */
final class FileRows implements FlatMapFunction<Long, RowData> {
  private final List<File> files;
  private final Reading reading;
  private final Csv csv;

  /** Without {@code csv} the files are JSON Lines. */
  FileRows(List<File> files, Reading reading, Csv csv) {
    this.files = files;
    this.reading = reading;
    this.csv = csv;
  }

  @Override
  public void flatMap(Long place, Collector<RowData> out) {
    String path = files.get(place.intValue()).path();
    String name = files.get(place.intValue()).name();
    try (InputStream raw = Files.newInputStream(Path.of(path))) {
      var lines = new Lines(path.toLowerCase().endsWith(".gz") ? new GZIPInputStream(raw, 64 << 10) : raw);
      if (csv == null) json(lines, name, out);
      else csv(lines, name, out);
    } catch (NoSuchFileException error) {
      throw new Refusal("Flink's TaskManager does not see " + path);
    } catch (IOException error) {
      throw new Refusal(name + " cannot be read: " + error.getMessage());
    }
  }

  private void json(Lines lines, String name, Collector<RowData> out) throws IOException {
    for (byte[] line; (line = lines.next()) != null; ) {
      if (!isBlank(line)) reading.deserialize(record(name, lines.number, line), out);
    }
  }

  private void csv(Lines lines, String name, Collector<RowData> out) throws IOException {
    var rows = new CsvReader(reading.row, csv, lines);
    while (rows.advance()) {
      RowData pair;
      try {
        pair = GenericRowData.of(rows.row(), null);
      } catch (BadRow bad) {
        pair = GenericRowData.of(null, reading.letter(record(name, rows.line, rows.text), bad.getMessage()));
      }
      out.collect(pair);
    }
  }

  private static boolean isBlank(byte[] line) {
    for (byte each : line) if (each != ' ' && each != '\t' && each != '\r' && each != '\n') return false;
    return true;
  }

  /** A file has no partitions, and its lines stand for offsets. */
  private static ConsumerRecord<byte[], byte[]> record(String name, long number, byte[] line) {
    return new ConsumerRecord<>(name, -1, number, null, Arrays.copyOf(line, Lines.lengthWithoutEnd(line)));
  }
}
