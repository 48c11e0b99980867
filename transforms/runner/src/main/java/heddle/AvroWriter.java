package heddle;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.*;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Writes rows in the registry's wire format, as the schema that Heddle registered lays them out
 * (src/features/transforms/output-schemas.ts): every value is a union of null and its type.
 */
final class AvroWriter implements SerializationSchema<RowData> {
  private interface Writer {
    void write(Object value, Encoder out) throws IOException;
  }

  private final RowType type;
  private final int schemaId;
  private transient Writer row;

  AvroWriter(RowType type, int schemaId) {
    this.type = type;
    this.schemaId = schemaId;
  }

  @Override
  public byte[] serialize(RowData value) {
    if (row == null) row = present(type);
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes(ByteBuffer.allocate(Registry.HEADER).putInt(1, schemaId).array());
    try {
      row.write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return bytes.toByteArray();
  }

  private static Writer of(LogicalType type) {
    Writer present = present(type);
    return (value, out) -> {
      out.writeIndex(value == null ? 0 : 1);
      if (value != null) present.write(value, out);
    };
  }

  private static Writer present(LogicalType type) {
    Writer[] parts = type.getChildren().stream().map(AvroWriter::of).toArray(Writer[]::new);
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> (value, out) -> out.writeBoolean((Boolean) value);
      case FLOAT -> (value, out) -> out.writeFloat((Float) value);
      case DOUBLE -> (value, out) -> out.writeDouble((Double) value);
      case CHAR, VARCHAR -> (value, out) -> out.writeBytes(((StringData) value).toBytes());
      case BINARY, VARBINARY -> (value, out) -> out.writeBytes((byte[]) value);
      case DECIMAL -> (value, out) -> out.writeBytes(((DecimalData) value).toUnscaledBytes());
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        boolean micros = LogicalTypeChecks.getPrecision(type) > 3;
        yield (value, out) -> {
          var time = (TimestampData) value;
          long millis = time.getMillisecond();
          out.writeLong(micros ? millis * 1000 + time.getNanoOfMillisecond() / 1000 : millis);
        };
      }
      case ROW -> {
        var getters = Types.getters(type);
        yield (value, out) -> {
          for (int at = 0; at < parts.length; at++) {
            parts[at].write(getters[at].getFieldOrNull((RowData) value), out);
          }
        };
      }
      case ARRAY, MAP -> {
        var item = Types.itemGetter(type);
        // An array and a map are laid out alike, but for the key before each item.
        yield (value, out) -> {
          ArrayData keys = value instanceof MapData map && parts.length == 2 ? map.keyArray() : null;
          ArrayData items = keys == null ? (ArrayData) value : ((MapData) value).valueArray();
          out.setItemCount(items.size());
          for (int at = 0; at < items.size(); at++) {
            if (keys != null) out.writeBytes(Types.key(keys, at).toBytes());
            parts[parts.length - 1].write(item.getElementOrNull(items, at), out);
          }
          out.writeArrayEnd();
        };
      }
      // Avro writes an int as it does a long. Dates and times of day are ints.
      default -> (value, out) -> out.writeLong(((Number) value).longValue());
    };
  }
}
