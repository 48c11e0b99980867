package heddle;

import static org.apache.flink.table.types.logical.LogicalTypeFamily.*;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/**
 * Reads Avro in the registry's wire format into a row. Each record's own schema says what its
 * numbers mean: Avro's schema resolution would let a change of scale or time unit pass unnoticed.
 */
final class AvroReader implements Function<byte[], GenericRowData> {
  private final RowType type;
  private final Schema latest;
  private final IntFunction<Schema> schemas;
  private final AvroDecoder decoder = new AvroDecoder();

  /** {@code latest} may be null. {@code schemas} throws a BadRow for an unknown id. */
  AvroReader(RowType type, Schema latest, IntFunction<Schema> schemas) {
    this.type = type;
    this.latest = latest;
    this.schemas = schemas;
  }

  @Override
  public GenericRowData apply(byte[] bytes) {
    if (bytes.length < Registry.HEADER || bytes[0] != 0) {
      throw new BadRow("The value does not begin with a schema id");
    }
    int id = ByteBuffer.wrap(bytes).getInt(1);
    Schema schema = schemas.apply(id);
    Object datum;
    try {
      datum = decoder.decode(schema, bytes, Registry.HEADER);
    } catch (IOException | AvroRuntimeException | IndexOutOfBoundsException
        | UnsupportedOperationException error) {
      throw new BadRow("The value is cut short, or is not what schema " + id + " describes");
    }
    if (datum == null) throw new BadRow("The value is null");
    return (GenericRowData) convert(datum, schema, type, latest);
  }

  private static Object convert(Object datum, Schema schema, LogicalType type, Schema latest) {
    if (datum == null) return Types.absent(type);
    if (schema.isUnion()) {
      var branch = schema.getTypes().get(GenericData.get().resolveUnion(schema, datum));
      return convert(datum, branch, type, latest);
    }
    if (latest != null && latest.isUnion()) {
      var alike = latest.getTypes().stream().filter(one -> one.getType() == schema.getType());
      return convert(datum, schema, type, alike.findFirst().orElse(null));
    }
    var same = latest != null && latest.getType() == schema.getType() ? latest : null;
    var root = type.getTypeRoot();
    if (datum instanceof GenericRecord record && type instanceof RowType row) {
      return row(record, row, same);
    }
    if (datum instanceof List<?> items && root == LogicalTypeRoot.ARRAY) {
      var itemType = type.getChildren().get(0);
      var latestItem = same == null ? null : same.getElementType();
      var converted = new ArrayList<>();
      for (var item : items) {
        converted.add(convert(item, schema.getElementType(), itemType, latestItem));
      }
      return new GenericArrayData(converted.toArray());
    }
    if (datum instanceof Map<?, ?> entries && root == LogicalTypeRoot.MAP) {
      var latestValue = same == null ? null : same.getValueType();
      var converted = new LinkedHashMap<>();
      entries.forEach(
          (key, value) ->
              converted.put(
                  Types.text(type.getChildren().get(0), text(key)),
                  convert(value, schema.getValueType(), type.getChildren().get(1), latestValue)));
      return new GenericMapData(converted);
    }
    Object value = scalar(datum, schema, type);
    if (value != null) return value;
    var logical = schema.getLogicalType();
    throw Types.mismatch(type, logical == null ? schema.getType().getName() : logical.getName());
  }

  private static GenericRowData row(GenericRecord record, RowType type, Schema latest) {
    var row = new GenericRowData(type.getFieldCount());
    for (int at = 0; at < row.getArity(); at++) {
      String name = type.getFields().get(at).getName();
      var wanted = latest == null ? null : latest.getField(name);
      var written = record.getSchema().getField(name);
      if (wanted != null) {
        for (var alias : wanted.aliases()) {
          if (written == null) written = record.getSchema().getField(alias);
        }
      }
      Object datum = null;
      if (written != null) datum = record.get(written.pos());
      else if (wanted != null && wanted.hasDefaultValue()) {
        datum = GenericData.get().getDefaultValue(written = wanted);
      }
      try {
        var schema = written == null ? null : written.schema();
        var newest = wanted == null ? null : wanted.schema();
        row.setField(at, convert(datum, schema, type.getTypeAt(at), newest));
      } catch (BadRow bad) {
        throw bad.inside(name);
      }
    }
    return row;
  }

  /** Null if the type cannot hold a value of that schema. */
  private static Object scalar(Object datum, Schema schema, LogicalType type) {
    var root = type.getTypeRoot();
    if (datum instanceof Boolean) return root == LogicalTypeRoot.BOOLEAN ? datum : null;
    if (datum instanceof Float && root == LogicalTypeRoot.FLOAT) return datum;
    if (datum instanceof Integer || datum instanceof Long) {
      return whole(((Number) datum).longValue(), schema, type);
    }
    if (datum instanceof Number real) {
      return root == LogicalTypeRoot.DOUBLE ? real.doubleValue() : null;
    }
    if (datum instanceof Utf8 || datum instanceof String || schema.getType() == Schema.Type.ENUM) {
      return type.is(CHARACTER_STRING) ? Types.text(type, text(datum)) : null;
    }
    byte[] bytes = datum instanceof GenericFixed fixed ? fixed.bytes() : null;
    if (datum instanceof ByteBuffer buffer) {
      buffer.duplicate().get(bytes = new byte[buffer.remaining()]);
    }
    if (bytes == null) return null;
    if (type.is(BINARY_STRING)) return Types.bytes(type, bytes);
    if (root != LogicalTypeRoot.DECIMAL || bytes.length == 0 || bytes.length > 64) return null;
    return schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        ? Types.decimal(type, new BigDecimal(new BigInteger(bytes), decimal.getScale()))
        : null;
  }

  private static Object whole(long value, Schema schema, LogicalType type) {
    String meaning = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    var unit =
        meaning.endsWith("millis")
            ? ChronoUnit.MILLIS
            : meaning.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    return switch (type.getTypeRoot()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Types.whole(type, value);
      case DECIMAL -> meaning.isEmpty() ? Types.decimal(type, BigDecimal.valueOf(value)) : null;
      case DOUBLE -> meaning.isEmpty() && (long) (double) value == value ? (double) value : null;
      case FLOAT -> meaning.isEmpty() && (long) (float) value == value ? (float) value : null;
      case DATE -> meaning.equals("date") ? (int) value : null;
      case TIME_WITHOUT_TIME_ZONE -> {
        long nanos = unit.getDuration().toNanos();
        boolean fits = meaning.startsWith("time-") && value >= 0 && value < 86_400e9 / nanos;
        yield fits ? Types.time(type, value * nanos) : null;
      }
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        boolean local = type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
        if (!meaning.startsWith(local ? "local-timestamp-" : "timestamp-")) yield null;
        yield Types.timestamp(type, TimestampData.fromInstant(Instant.EPOCH.plus(value, unit)));
      }
      default -> null;
    };
  }

  private static String text(Object datum) {
    if (!(datum instanceof Utf8 utf8)) return datum.toString();
    try {
      var bytes = ByteBuffer.wrap(utf8.getBytes(), 0, utf8.getByteLength());
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException error) {
      throw new BadRow("is not UTF-8");
    }
  }
}
