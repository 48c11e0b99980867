package heddle;

import static org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken.*;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.function.Function;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JacksonException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Reads one JSON object into a row, in one pass. Fields that no column names are passed over. */
final class JsonReader implements Function<byte[], GenericRowData> {
  static final int MAX_DECIMAL_TEXT = 1000;

  /** Starts on the value's first token, and ends on its last. */
  private interface Reader {
    Object read(JsonParser json) throws IOException;
  }

  private final JsonFactory factory = new JsonFactory();
  private final Reader row;

  JsonReader(RowType type) {
    row = rowOf(type);
  }

  @Override
  public GenericRowData apply(byte[] bytes) {
    // The registry's header, which JSON itself cannot begin with.
    int start = bytes.length > Registry.HEADER && bytes[0] == 0 ? Registry.HEADER : 0;
    try (var json = factory.createParser(bytes, start, bytes.length - start)) {
      if (json.nextToken() != START_OBJECT) throw new BadRow("The value is not a JSON object");
      var result = (GenericRowData) row.read(json);
      if (json.nextToken() != null) throw new BadRow("More follows the JSON object");
      return result;
    } catch (IOException error) {
      var why = error instanceof JacksonException e ? e.getOriginalMessage() : error.getMessage();
      throw new BadRow("The value is not JSON: " + why);
    }
  }

  private static Reader of(LogicalType type) {
    Reader present = present(type);
    return json -> json.currentToken() == VALUE_NULL ? Types.absent(type) : present.read(json);
  }

  private static Reader present(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> json -> expect(json, json.currentToken().isBoolean(), type).getBooleanValue();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> json -> Types.whole(type, whole(json, type));
      case DOUBLE -> json -> finite(type, number(json, type).getDoubleValue());
      case FLOAT -> json -> finite(type, number(json, type).getFloatValue());
      case DECIMAL -> json -> Types.decimal(type, decimal(json, type));
      case ARRAY -> arrayOf(type);
      case MAP -> mapOf(type);
      case ROW -> rowOf((RowType) type);
      default -> fromText(type, spelling(type));
    };
  }

  /** For the types whose values are written as text. */
  static Function<String, Object> spelling(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BINARY, VARBINARY -> text -> Types.bytes(type, Base64.getDecoder().decode(text));
      case DATE -> text -> Math.toIntExact(LocalDate.parse(text).toEpochDay());
      case TIME_WITHOUT_TIME_ZONE -> text -> Types.time(type, LocalTime.parse(text).toNanoOfDay());
      case TIMESTAMP_WITHOUT_TIME_ZONE -> text -> Types.timestamp(type, local(text));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> text -> Types.timestamp(type, instant(text));
      default -> text -> Types.text(type, text);
    };
  }

  private static Reader arrayOf(LogicalType type) {
    Reader item = of(type.getChildren().get(0));
    return json -> {
      expect(json, json.currentToken() == START_ARRAY, type);
      var items = new ArrayList<>();
      while (json.nextToken() != END_ARRAY) items.add(item.read(json));
      return new GenericArrayData(items.toArray());
    };
  }

  private static Reader mapOf(LogicalType type) {
    var keyType = type.getChildren().get(0);
    Reader value = of(type.getChildren().get(1));
    return json -> {
      expect(json, json.currentToken() == START_OBJECT, type);
      var entries = new LinkedHashMap<>();
      for (String name; (name = json.nextFieldName()) != null; ) {
        var key = Types.text(keyType, name);
        if (entries.containsKey(key)) throw new BadRow("has a key twice");
        json.nextToken();
        entries.put(key, value.read(json));
      }
      return new GenericMapData(entries);
    };
  }

  private static Reader rowOf(RowType type) {
    var names = type.getFieldNames();
    Reader[] readers = type.getChildren().stream().map(JsonReader::of).toArray(Reader[]::new);
    var indexes = new HashMap<String, Integer>();
    names.forEach(name -> indexes.put(name, indexes.size()));
    return json -> {
      expect(json, json.currentToken() == START_OBJECT, type);
      var row = new GenericRowData(readers.length);
      var seen = new boolean[readers.length];
      int at = 0;
      try {
        for (String name; (name = json.nextFieldName()) != null; ) {
          json.nextToken();
          at = indexes.getOrDefault(name, -1);
          if (at < 0) {
            json.skipChildren();
            continue;
          }
          if (seen[at]) throw new BadRow("is given twice");
          seen[at] = true;
          row.setField(at, readers[at].read(json));
        }
        for (at = 0; at < seen.length; at++) if (!seen[at]) Types.absent(type.getTypeAt(at));
      } catch (BadRow bad) {
        throw bad.inside(names.get(at));
      }
      return row;
    };
  }

  private static Reader fromText(LogicalType type, Function<String, Object> parse) {
    return json -> parsed(type, parse, expect(json, json.currentToken() == VALUE_STRING, type).getText());
  }

  static Object parsed(LogicalType type, Function<String, Object> parse, String text) {
    try {
      return parse.apply(text);
    } catch (DateTimeException | IllegalArgumentException | ArithmeticException error) {
      throw Types.mismatch(type, "text in another form");
    }
  }

  private static TimestampData local(String text) {
    var time = LocalDateTime.parse(text.replace(' ', 'T'));
    return TimestampData.fromInstant(time.toInstant(ZoneOffset.UTC));
  }

  private static TimestampData instant(String text) {
    return TimestampData.fromInstant(OffsetDateTime.parse(text.replace(' ', 'T')).toInstant());
  }

  private static long whole(JsonParser json, LogicalType type) throws IOException {
    boolean plain = number(json, type).currentToken() == VALUE_NUMBER_INT;
    if (plain && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return json.getLongValue();
    }
    try {
      return decimal(json, type).longValueExact();
    } catch (ArithmeticException error) {
      throw Types.mismatch(type, "a fraction or a number out of its range");
    }
  }

  /** Text is taken too: it is how producers keep a decimal's digits from JavaScript's numbers. */
  private static BigDecimal decimal(JsonParser json, LogicalType type) throws IOException {
    if (json.currentToken() != VALUE_STRING) number(json, type);
    try {
      if (json.getTextLength() <= MAX_DECIMAL_TEXT) return new BigDecimal(json.getText());
    } catch (NumberFormatException error) {
      // Refused below.
    }
    throw Types.mismatch(type, "text in another form");
  }

  static Number finite(LogicalType type, Number value) {
    if (Double.isFinite(value.doubleValue())) return value;
    throw Types.mismatch(type, "a number out of its range");
  }

  private static JsonParser number(JsonParser json, LogicalType type) {
    return expect(json, json.currentToken().isNumeric(), type);
  }

  private static JsonParser expect(JsonParser json, boolean fits, LogicalType type) {
    if (fits) return json;
    throw Types.mismatch(
        type,
        switch (json.currentToken()) {
          case START_OBJECT -> "an object";
          case START_ARRAY -> "an array";
          case VALUE_STRING -> "text";
          case VALUE_TRUE, VALUE_FALSE -> "a boolean";
          default -> "a number";
        });
  }
}
