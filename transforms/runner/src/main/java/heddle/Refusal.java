package heddle;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Something in the user's config that Flink will not take. */
final class Refusal extends RuntimeException {
  /** The keys that lead to it in the config. */
  final List<String> path;

  Refusal(String message, String... path) {
    super(message);
    this.path = List.of(path);
  }

  /** Blames any failure of {@code work} on the part of the config at {@code path}. */
  static <T> T blame(Callable<T> work, String... path) {
    try {
      return work.call();
    } catch (Refusal refusal) {
      throw refusal;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError cause) {
      throw (Refusal) new Refusal(null, path).initCause(cause);
    }
  }

  /** Outermost first. */
  List<String> messages() {
    var messages = new ArrayList<String>();
    for (Throwable at = this; at != null; at = at.getCause()) {
      if (at.getMessage() != null) messages.add(at.getMessage());
    }
    return messages;
  }
}
