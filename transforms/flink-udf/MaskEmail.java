package example;

import org.apache.flink.table.functions.ScalarFunction;

/** Turns ada@example.org into a***@example.org. */
public class MaskEmail extends ScalarFunction {
  public String eval(String address) {
    return address == null ? null : address.replaceFirst("(?<=.).*@", "***@");
  }
}
