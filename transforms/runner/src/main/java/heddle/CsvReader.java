package heddle;

import heddle.Program.Csv;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/** Reads the rows of one CSV file. An empty field is null, and {@code ""} the empty text. */
final class CsvReader {
  private static final int MAX_SHOWN = 200;

  /** Where the current row begins, and its bytes. */
  long line;

  byte[] text;

  private final RowType type;
  private final byte delimiter;
  private final Lines lines;
  private final List<Function<String, Object>> parsers;
  private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
  private final List<String> cells = new ArrayList<>();
  private final ByteArrayOutputStream quoted = new ByteArrayOutputStream();

  /** By column, the number of its field. */
  private final int[] places;

  private int width;

  /** What is wrong with the current row's quotes or bytes, if anything. */
  private String fault;

  CsvReader(RowType type, Csv csv, Lines lines) throws IOException {
    this.type = type;
    this.lines = lines;
    delimiter = (byte) csv.delimiter();
    parsers = type.getChildren().stream().map(CsvReader::parser).toList();
    places = IntStream.range(0, type.getFieldCount()).toArray();
    width = Integer.MAX_VALUE;
    boolean named = csv.header() && advance();
    width = named ? cells.size() : places.length;
    if (!named) return;
    if (fault != null) throw new IOException("its header cannot be read. " + fault);
    for (int at = 0; at < places.length; at++) places[at] = place(type.getFieldNames().get(at));
  }

  /** Throws for a type that a field cannot hold. */
  static Function<String, Object> parser(LogicalType type) {
    if (type.is(LogicalTypeFamily.CONSTRUCTED)) {
      throw new IllegalArgumentException(Types.name(type) + " cannot be read from CSV");
    }
    Function<String, Object> parse =
        switch (type.getTypeRoot()) {
          case BOOLEAN -> CsvReader::truth;
          case TINYINT, SMALLINT, INTEGER, BIGINT -> text -> Types.whole(type, number(text).longValueExact());
          case DOUBLE -> text -> JsonReader.finite(type, number(text).doubleValue());
          case FLOAT -> text -> JsonReader.finite(type, number(text).floatValue());
          case DECIMAL -> text -> Types.decimal(type, number(text));
          default -> JsonReader.spelling(type);
        };
    if (type.is(LogicalTypeFamily.CHARACTER_STRING)) return parse;
    return text -> text.isBlank() ? Types.absent(type) : JsonReader.parsed(type, parse, text.strip());
  }

  /** Moves to the next row, past empty ones. In a file of one column, an empty line is a null. */
  boolean advance() throws IOException {
    while ((text = lines.next()) != null) {
      line = lines.number;
      split();
      if (fault != null || width == 1 || cells.stream().anyMatch(Objects::nonNull)) return true;
    }
    return false;
  }

  GenericRowData row() {
    if (fault != null) throw new BadRow(fault);
    if (cells.size() != width) throw new BadRow("The row has " + cells.size() + " fields, not " + width);
    var row = new GenericRowData(places.length);
    for (int at = 0; at < places.length; at++) {
      String cell = cells.get(places[at]);
      try {
        row.setField(at, cell == null ? Types.absent(type.getTypeAt(at)) : parsers.get(at).apply(cell));
      } catch (BadRow bad) {
        throw bad.inside(type.getFieldNames().get(at));
      }
    }
    return row;
  }

  /** A name in another case will do, unless one is spelled exactly. */
  private int place(String column) throws IOException {
    var names = cells.stream().map(cell -> Objects.toString(cell, "").strip()).toList();
    boolean exact = names.contains(column);
    int[] found =
        IntStream.range(0, names.size())
            .filter(at -> exact ? names.get(at).equals(column) : names.get(at).equalsIgnoreCase(column))
            .toArray();
    if (found.length == 1) return found[0];
    String header = new String(text, 0, Math.min(MAX_SHOWN, text.length), StandardCharsets.UTF_8).strip();
    throw new IOException(
        found.length > 1
            ? "its header names " + column + " twice"
            : "line %d, split at '%c', names no column %s: %s".formatted(line, (char) delimiter, column, header));
  }

  private void split() throws IOException {
    cells.clear();
    fault = null;
    byte[] part = text;
    ByteArrayOutputStream whole = null;
    for (int at = 0, end = Lines.lengthWithoutEnd(part); at <= end; at++) {
      boolean isQuoted = at < end && part[at] == '"';
      if (isQuoted) {
        quoted.reset();
        for (at++; ; at++) {
          if (at == part.length) {
            if (whole == null) (whole = new ByteArrayOutputStream()).writeBytes(text);
            part = lines.next();
            if (part == null || whole.size() > Lines.MAX_BYTES) {
              throw new IOException("a quote that opens in line " + line + " is never closed");
            }
            whole.writeBytes(part);
            at = 0;
            end = Lines.lengthWithoutEnd(part);
          }
          // A quote ends the field, unless it is doubled.
          if (part[at] == '"' && (++at == part.length || part[at] != '"')) break;
          quoted.write(part[at]);
        }
      }
      int start = at;
      while (at < end && part[at] != delimiter) at++;
      if (isQuoted && at > start) fault = "Text follows a closing quote";
      if (isQuoted) cells.add(decoded(quoted.toByteArray(), 0, quoted.size()));
      else cells.add(at == start ? null : decoded(part, start, at - start));
    }
    if (whole != null) text = whole.toByteArray();
  }

  private String decoded(byte[] bytes, int start, int length) {
    try {
      return utf8.decode(ByteBuffer.wrap(bytes, start, length)).toString();
    } catch (CharacterCodingException error) {
      fault = "The row is not UTF-8";
      return "";
    }
  }

  private static BigDecimal number(String text) {
    if (text.length() > JsonReader.MAX_DECIMAL_TEXT) throw new NumberFormatException();
    return new BigDecimal(text);
  }

  private static Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }
}
