package heddle;

import static java.time.format.DateTimeFormatter.*;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.LocalTime;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.table.data.*;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Writes rows as JsonReader reads them. Flink's own JSON format cuts the milliseconds off a TIME. */
final class JsonWriter implements SerializationSchema<RowData> {
  private interface Writer {
    void write(Object value, JsonGenerator out) throws IOException;
  }

  private final RowType type;
  private transient Writer row;
  private transient ByteArrayOutputStream bytes;
  private transient JsonGenerator json;

  JsonWriter(RowType type) {
    this.type = type;
  }

  @Override
  public byte[] serialize(RowData value) {
    try {
      if (row == null) {
        row = of(type);
        bytes = new ByteArrayOutputStream();
        json = Main.JSON.getFactory().createGenerator(bytes).setRootValueSeparator(null);
      }
      bytes.reset();
      row.write(value, json);
      json.flush();
      return bytes.toByteArray();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static Writer of(LogicalType type) {
    Writer present = present(type);
    return (value, out) -> {
      if (value == null) out.writeNull();
      else present.write(value, out);
    };
  }

  private static Writer present(LogicalType type) {
    Writer[] parts = type.getChildren().stream().map(JsonWriter::of).toArray(Writer[]::new);
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> (value, out) -> out.writeBoolean((Boolean) value);
      case FLOAT -> (value, out) -> out.writeNumber((Float) value);
      case DOUBLE -> (value, out) -> out.writeNumber((Double) value);
      case DECIMAL ->
          (value, out) -> out.writeNumber(((DecimalData) value).toBigDecimal().toPlainString());
      case CHAR, VARCHAR -> (value, out) -> out.writeString(value.toString());
      case BINARY, VARBINARY -> (value, out) -> out.writeBinary((byte[]) value);
      case DATE -> (value, out) -> out.writeString(LocalDate.ofEpochDay((Integer) value).toString());
      case TIME_WITHOUT_TIME_ZONE ->
          (value, out) ->
              out.writeString(ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay((Integer) value * 1_000_000L)));
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          (value, out) ->
              out.writeString(ISO_LOCAL_DATE_TIME.format(((TimestampData) value).toLocalDateTime()));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          (value, out) -> out.writeString(((TimestampData) value).toInstant().toString());
      case ROW -> {
        var names = ((RowType) type).getFieldNames();
        var getters = Types.getters(type);
        yield (value, out) -> {
          out.writeStartObject();
          for (int at = 0; at < parts.length; at++) {
            out.writeFieldName(names.get(at));
            parts[at].write(getters[at].getFieldOrNull((RowData) value), out);
          }
          out.writeEndObject();
        };
      }
      case ARRAY -> {
        var item = Types.itemGetter(type);
        yield (value, out) -> {
          out.writeStartArray();
          for (int at = 0; at < ((ArrayData) value).size(); at++) {
            parts[0].write(item.getElementOrNull((ArrayData) value, at), out);
          }
          out.writeEndArray();
        };
      }
      case MAP -> {
        var item = Types.itemGetter(type);
        yield (value, out) -> {
          ArrayData keys = ((MapData) value).keyArray();
          ArrayData items = ((MapData) value).valueArray();
          out.writeStartObject();
          for (int at = 0; at < keys.size(); at++) {
            out.writeFieldName(Types.key(keys, at).toString());
            parts[1].write(item.getElementOrNull(items, at), out);
          }
          out.writeEndObject();
        };
      }
      default -> (value, out) -> out.writeNumber(((Number) value).longValue());
    };
  }
}
