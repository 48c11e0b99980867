package heddle;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.Utf8;

/** Avro's own reader allocates whatever length a broken record claims. This one checks it first. */
final class AvroDecoder {
  private static final int MAX_DEPTH = 200;

  private BinaryDecoder in;
  private long valuesLeft;

  Object decode(Schema schema, byte[] bytes, int start) throws IOException {
    in = DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, in);
    // Some values take no bytes at all, so the record's length does not bound an array of them.
    valuesLeft = 100_000 + 16L * bytes.length;
    Object datum = read(schema, 0);
    if (!in.isEnd()) throw new BadRow("More follows the Avro record");
    return datum;
  }

  private Object read(Schema schema, int depth) throws IOException {
    if (--valuesLeft < 0 || depth > MAX_DEPTH) throw new EOFException();
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> in.readBoolean();
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case STRING -> new Utf8(take(in.readLong()));
      case BYTES -> ByteBuffer.wrap(take(in.readLong()));
      case FIXED -> new GenericData.Fixed(schema, take(schema.getFixedSize()));
      case ENUM -> new GenericData.EnumSymbol(schema, schema.getEnumSymbols().get(in.readEnum()));
      case UNION -> read(schema.getTypes().get(in.readIndex()), depth);
      case RECORD -> {
        var record = new GenericData.Record(schema);
        for (var field : schema.getFields()) record.put(field.pos(), read(field.schema(), depth + 1));
        yield record;
      }
      case ARRAY -> {
        var items = new ArrayList<>();
        for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
          items.add(read(schema.getElementType(), depth + 1));
        }
        yield items;
      }
      case MAP -> {
        var entries = new LinkedHashMap<>();
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
          entries.put(new Utf8(take(in.readLong())), read(schema.getValueType(), depth + 1));
        }
        yield entries;
      }
    };
  }

  private byte[] take(long length) throws IOException {
    if (length < 0 || length > in.inputStream().available()) throw new EOFException();
    var bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }
}
