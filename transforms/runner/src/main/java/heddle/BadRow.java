package heddle;

/** A record that does not fit its columns. The message names the field, and never quotes it. */
final class BadRow extends RuntimeException {
  private final String path;
  private final String problem;

  BadRow(String problem) {
    this("", problem);
  }

  private BadRow(String path, String problem) {
    super(path.isEmpty() ? problem : path + ": " + problem, null, false, false);
    this.path = path;
    this.problem = problem;
  }

  BadRow inside(String field) {
    return new BadRow(path.isEmpty() ? field : field + "." + path, problem);
  }
}
