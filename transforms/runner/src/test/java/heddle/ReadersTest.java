package heddle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadersTest {
  private static final String WIDE =
      "ROW<n BIGINT, s STRING, d DECIMAL(6, 2), t TIMESTAMP_LTZ(3), l ARRAY<ROW<m MAP<STRING, INT>>>>";
  private static final String WIDE_JSON =
      "{\"n\":1,\"s\":\"é\",\"d\":1.5,\"t\":\"2020-01-01T00:00:00.5Z\",\"l\":[{\"m\":{\"k\":2}}]}";
  private static final String WIDE_AVRO =
      """
      {"type":"record","name":"R","fields":[
        {"name":"n","type":["null","long"]}, {"name":"s","type":["null","string"]},
        {"name":"d","type":["null",{"type":"bytes","logicalType":"decimal","precision":6,"scale":2}]},
        {"name":"t","type":["null",{"type":"long","logicalType":"timestamp-millis"}]},
        {"name":"l","type":["null",{"type":"array","items":["null",{"type":"record","name":"I",
          "fields":[{"name":"m","type":["null",{"type":"map","values":["null","int"]}]}]}]}]}]}""";

  private static RowType row(String type) {
    return (RowType) LogicalTypeParser.parse(type, ReadersTest.class.getClassLoader());
  }

  private static GenericRowData json(String type, String text) {
    return new JsonReader(row(type)).apply(text.getBytes(UTF_8));
  }

  private static AvroReader avro(String type, String schema) {
    Schema parsed = Registry.parser().parse(schema);
    return new AvroReader(row(type), null, id -> parsed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BIGINT           | 1001.9                    | a fraction
          BIGINT           | "1002"                    | found text
          BIGINT           | 9223372036854775808       | out of its range
          BIGINT           | 1e999999999               | out of its range
          TINYINT          | 128                       | out of its range
          INT NOT NULL     | null                      | NOT NULL
          DOUBLE           | 1e999                     | out of its range
          DECIMAL(4, 2)    | 1.005                     | more decimal places
          DECIMAL(4, 2)    | 100                       | out of its range
          DECIMAL(4, 2)    | 1e999999999               | out of its range
          DECIMAL(4, 2)    | "1,5"                     | another form
          BOOLEAN          | 1                         | found a number
          STRING           | {}                        | found an object
          STRING           | 5                         | found a number
          VARCHAR(2)       | "abc"                     | a longer text
          DATE             | "2023-02-29"              | another form
          DATE             | "01/02/2023"              | another form
          TIMESTAMP(3)     | "2020-01-01T00:00:00Z"    | another form
          TIMESTAMP_LTZ(3) | "2020-01-01T00:00:00"     | another form
          TIMESTAMP(0)     | "2020-01-01 00:00:00.1"   | a finer time
          ROW<w ROW<x INT>>| {"w":{"x":[]}}            | v.w.x: expected INT
          INT              | 1,"v":2                   | given twice
          INT              | 1} {                      | More follows
          INT              | NaN                       | not JSON
          """)
  void coercesNothing(String type, String value, String reason) {
    var bad = assertThrows(BadRow.class, () -> json("ROW<v " + type + ">", "{\"v\":" + value + "}"));
    assertTrue(bad.getMessage().contains(reason), bad.getMessage());
  }

  @Test
  void readsEqualValuesHoweverTheyAreWritten() {
    String other =
        "\uFEFF{ \"x\": {\"n\": [2]}, \"l\": [{\"m\": {\"k\": 2e0}}],"
            + "\"t\": \"2020-01-01 01:00:00.500+01:00\","
            + "\r\n\"d\": \"1.500\", \"s\": \"\\u00e9\", \"n\": 1.0 }\n";
    assertEquals(json(WIDE, WIDE_JSON), json(WIDE, other));
    assertEquals(json(WIDE, WIDE_JSON), json(WIDE, "\0\0\0\0\7" + WIDE_JSON));
  }

  @Test
  void takesAnAvroNumbersMeaningFromItsOwnSchema() {
    byte[] written = new AvroWriter(row(WIDE), 1).serialize(json(WIDE, WIDE_JSON));
    assertEquals(json(WIDE, WIDE_JSON), avro(WIDE, WIDE_AVRO).apply(written));
    var rescaled = avro(WIDE, WIDE_AVRO.replace("\"scale\":2", "\"scale\":1")).apply(written);
    assertEquals("15.00", rescaled.getDecimal(2, 6, 2).toString());
    var micros = avro(WIDE, WIDE_AVRO.replace("millis", "micros"));
    var bad = assertThrows(BadRow.class, () -> micros.apply(written));
    assertEquals("t: expected TIMESTAMP_LTZ(3), found a finer time", bad.getMessage());
  }

  @Test
  void damageMakesABadRowAndNeverFailsTheJob() {
    byte[] written = new AvroWriter(row(WIDE), 1).serialize(json(WIDE, WIDE_JSON));
    assertTrue(badRowsAmongDamaged(written, avro(WIDE, WIDE_AVRO)) > 1000);
    assertTrue(badRowsAmongDamaged(WIDE_JSON.getBytes(UTF_8), new JsonReader(row(WIDE))) > 1000);
  }

  private static int badRowsAmongDamaged(byte[] whole, Function<byte[], GenericRowData> reader) {
    var random = new Random(7);
    int bad = 0;
    for (int round = 0; round < 30_000; round++) {
      byte[] bytes = Arrays.copyOf(whole, round % 4 == 0 ? 1 + random.nextInt(80) : whole.length);
      for (int left = 1 + random.nextInt(4); left > 0; left--) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
      }
      try {
        reader.apply(bytes);
      } catch (BadRow expected) {
        bad++;
      }
    }
    return bad;
  }

  @Test
  void findsTheNewestCompleteSnapshotOfAnyJob(@TempDir Path folder) throws Exception {
    assertNull(Snapshots.newest(folder.resolve("absent").toString()));
    var names = new String[] {"a/chk-9", "savepoints/savepoint-x", "b/chk-11", "b/chk-12"};
    for (int at = 0; at < names.length; at++) {
      var snapshot = Files.createDirectories(folder.resolve(names[at]));
      var header = new byte[16];
      header[15] = (byte) (9 + at);
      Files.write(snapshot.resolve(at < 3 ? "_metadata" : "._metadata.inprogress"), header);
    }
    var newest = Snapshots.newest(folder.toString());
    assertEquals(11, newest.id());
    assertTrue(newest.path().endsWith("b/chk-11"));
  }
}
