package heddle;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;

/** The lines of a file as bytes, each with its line end, and without a byte-order mark. */
final class Lines {
  static final int MAX_BYTES = 8 << 20;
  private static final byte[] MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  /** Of the line last given, from 1. */
  long number;

  private final InputStream in;
  private final byte[] buffer = new byte[64 << 10];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private int at;
  private int end;

  Lines(InputStream in) throws IOException {
    this.in = in;
    end = in.readNBytes(buffer, 0, buffer.length);
    if (Arrays.equals(buffer, 0, MARK.length, MARK, 0, MARK.length)) at = MARK.length;
    if ((buffer[0] & 0xfe) == 0xfe && (buffer[1] & 0xfe) == 0xfe) throw new IOException("it is UTF-16, not UTF-8");
  }

  /** Null after the last. */
  byte[] next() throws IOException {
    // A whole file is one call to Flink, which cancels it in this way alone.
    if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException();
    line.reset();
    for (boolean ended = false; !ended; ) {
      if (at == end) {
        at = 0;
        end = in.readNBytes(buffer, 0, buffer.length);
        if (end == 0) break;
      }
      int start = at;
      while (at < end && !ended) ended = buffer[at++] == '\n';
      line.write(buffer, start, at - start);
      if (line.size() > MAX_BYTES) throw new IOException("line " + (number + 1) + " is longer than 8 MB");
    }
    if (line.size() == 0) return null;
    number++;
    return line.toByteArray();
  }

  static int lengthWithoutEnd(byte[] line) {
    int length = line.length;
    if (length > 0 && line[length - 1] == '\n') length--;
    return length > 0 && line[length - 1] == '\r' ? length - 1 : length;
  }
}
