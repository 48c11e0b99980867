package heddle;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.table.data.*;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Turns values into those of a SQL type. One that would have to be changed to fit is a bad row. */
final class Types {
  static String name(LogicalType type) {
    return type.is(LogicalTypeFamily.CONSTRUCTED)
        ? type.getTypeRoot().name()
        : type.copy(true).asSummaryString();
  }

  static BadRow mismatch(LogicalType type, String found) {
    return new BadRow("expected " + name(type) + ", found " + found);
  }

  static Object absent(LogicalType type) {
    if (type.isNullable()) return null;
    throw new BadRow("is null or missing, and is declared NOT NULL");
  }

  static Object whole(LogicalType type, long value) {
    Number fitted =
        switch (type.getTypeRoot()) {
          case TINYINT -> Byte.valueOf((byte) value);
          case SMALLINT -> Short.valueOf((short) value);
          case INTEGER -> Integer.valueOf((int) value);
          default -> Long.valueOf(value);
        };
    if (fitted.longValue() != value) throw mismatch(type, "a number out of its range");
    return fitted;
  }

  static DecimalData decimal(LogicalType type, BigDecimal value) {
    int precision = ((DecimalType) type).getPrecision();
    int scale = ((DecimalType) type).getScale();
    var plain = value.stripTrailingZeros();
    if (plain.scale() > scale) throw mismatch(type, "more decimal places");
    if (plain.signum() != 0 && (long) plain.precision() - plain.scale() > precision - scale) {
      throw mismatch(type, "a number out of its range");
    }
    return DecimalData.fromBigDecimal(plain, precision, scale);
  }

  static StringData text(LogicalType type, String value) {
    int length = LogicalTypeChecks.getLength(type);
    if (value.length() > length && value.codePointCount(0, value.length()) > length) {
      throw mismatch(type, "a longer text");
    }
    return StringData.fromString(value);
  }

  static byte[] bytes(LogicalType type, byte[] value) {
    if (value.length > LogicalTypeChecks.getLength(type)) throw mismatch(type, "more bytes");
    return value;
  }

  static int time(LogicalType type, long nanoOfDay) {
    requireDigits(type, nanoOfDay, Math.min(3, LogicalTypeChecks.getPrecision(type)));
    return (int) (nanoOfDay / 1_000_000);
  }

  static TimestampData timestamp(LogicalType type, TimestampData value) {
    long nanos = Math.floorMod(value.getMillisecond(), 1000) * 1_000_000L;
    requireDigits(type, nanos + value.getNanoOfMillisecond(), LogicalTypeChecks.getPrecision(type));
    return value;
  }

  private static void requireDigits(LogicalType type, long nanos, int digits) {
    if (nanos % (long) Math.pow(10, 9 - digits) != 0) throw mismatch(type, "a finer time");
  }

  /** Throws for a type that no record can hold. */
  static LogicalType readable(LogicalType type) {
    boolean known =
        type.isAnyOf(
                LogicalTypeFamily.CHARACTER_STRING,
                LogicalTypeFamily.BINARY_STRING,
                LogicalTypeFamily.NUMERIC,
                LogicalTypeFamily.DATETIME)
            || type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.ARRAY, LogicalTypeRoot.ROW)
            || type.is(LogicalTypeRoot.MAP)
                && type.getChildren().get(0).is(LogicalTypeFamily.CHARACTER_STRING);
    if (!known || type.is(LogicalTypeRoot.TIMESTAMP_WITH_TIME_ZONE)) {
      throw new IllegalArgumentException(type.asSummaryString() + " cannot be read from a record");
    }
    type.getChildren().forEach(Types::readable);
    return type;
  }

  /** Like the next, these allow null whatever the type says: a deletion may have only its key. */
  static RowData.FieldGetter[] getters(LogicalType row) {
    var getters = new RowData.FieldGetter[row.getChildren().size()];
    Arrays.setAll(getters, at -> RowData.createFieldGetter(row.getChildren().get(at).copy(true), at));
    return getters;
  }

  /** For the items of an array, or the values of a map. */
  static ArrayData.ElementGetter itemGetter(LogicalType type) {
    return ArrayData.createElementGetter(type.getChildren().get(type.getChildren().size() - 1).copy(true));
  }

  static StringData key(ArrayData keys, int at) {
    if (keys.isNullAt(at)) throw new IllegalArgumentException("A map with a null key cannot be written");
    return keys.getString(at);
  }

  /** The type as a tree, from which Heddle writes schemas. */
  static Map<String, Object> describe(LogicalType type) {
    var tree = new LinkedHashMap<String, Object>();
    tree.put("root", type.getTypeRoot());
    tree.put("sql", type.copy(true).asSummaryString());
    tree.put("children", type.getChildren().stream().map(Types::describe).toList());
    if (type instanceof RowType row) tree.put("names", row.getFieldNames());
    if (type instanceof DecimalType decimal) tree.put("scale", decimal.getScale());
    if (type instanceof DecimalType || type.is(LogicalTypeFamily.TIMESTAMP)) {
      tree.put("precision", LogicalTypeChecks.getPrecision(type));
    }
    return tree;
  }
}
