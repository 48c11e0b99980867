package heddle;

import static java.nio.charset.StandardCharsets.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.api.Test;

class CsvReaderTest {
  private static final String TEXTS = "ROW<a STRING, b STRING>";

  /** Each row, or for a bad one its line and the reason. */
  private static List<String> read(String type, boolean header, byte[] file) throws IOException {
    var row = (RowType) LogicalTypeParser.parse(type, CsvReaderTest.class.getClassLoader());
    var reader = new CsvReader(row, new Program.Csv(',', header), new Lines(new ByteArrayInputStream(file)));
    var rows = new ArrayList<String>();
    while (reader.advance()) {
      try {
        rows.add(reader.row().toString());
      } catch (BadRow bad) {
        rows.add(reader.line + " " + bad.getMessage());
      }
    }
    return rows;
  }

  private static String failure(byte[] file) {
    return assertThrows(IOException.class, () -> read(TEXTS, true, file)).getMessage();
  }

  @Test
  void anyQuotedTextComesBackAsItWas() throws IOException {
    var random = new Random(1);
    var file = new StringBuilder();
    var expected = new ArrayList<String>();
    for (int row = 0; row < 20_000; row++) {
      var text = new StringBuilder();
      for (int left = random.nextInt(8); left > 0; left--) text.append("\",\r\n é".charAt(random.nextInt(6)));
      String field = '"' + text.toString().replace("\"", "\"\"") + '"';
      var value = StringData.fromString(text.toString());
      boolean first = random.nextBoolean();
      file.append(row == 0 ? "" : random.nextBoolean() ? "\n" : "\r\n").append(first ? field + "," : "," + field);
      expected.add((first ? GenericRowData.of(value, null) : GenericRowData.of(null, value)).toString());
    }
    assertEquals(expected, read(TEXTS, false, file.toString().getBytes(UTF_8)));
  }

  @Test
  void noValueIsChangedToFit() throws IOException {
    String file = "N,ok,day\n 007 ,t,2024-02-29\n1.5,,\n1e999999999,,\n,maybe,\n,,02/03/2024\n,,\n1\n\"1\"x,,\né,,\n";
    assertEquals(
        List.of(
            "+I(7,true,19782)",
            "3 n: expected INT, found text in another form",
            "4 n: expected INT, found text in another form",
            "5 ok: expected BOOLEAN, found text in another form",
            "6 day: expected DATE, found text in another form",
            "8 The row has 1 fields, not 3",
            "9 Text follows a closing quote",
            "10 The row is not UTF-8"),
        read("ROW<n INT, ok BOOLEAN, `day` DATE>", true, file.getBytes(ISO_8859_1)));
  }

  @Test
  void aFileThatCannotBeSplitIntoRowsSaysWhy() {
    assertEquals("a quote that opens in line 2 is never closed", failure("a,b\n\"x,y\n1,2\n".getBytes(UTF_8)));
    assertEquals("its header names a twice", failure("a,b,a\n".getBytes(UTF_8)));
    assertEquals("line 1, split at ',', names no column a: Sales", failure("Sales\na,b\n".getBytes(UTF_8)));
    assertEquals("it is UTF-16, not UTF-8", failure("a,b\n".getBytes(UTF_16)));
  }
}
