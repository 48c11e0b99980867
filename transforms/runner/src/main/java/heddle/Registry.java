package heddle;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.config.ConfigDef;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/**
 * Avro schemas by id. Only the registry's own word that it has no such schema makes a bad row. Any
 * other failure fails the job, which then reads the record again.
 */
final class Registry implements IntFunction<Schema> {
  /** A zero byte and the schema's id. */
  static final int HEADER = 5;

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final long KEEP_MISS_MS = 5000;

  /** {@code tls} has the names of a Kafka client's settings. */
  record Address(String url, String authorization, Map<String, String> tls) implements Serializable {}

  private final Address address;
  private final Map<Integer, Schema> known = new HashMap<>();
  private final Set<Integer> missing = new HashSet<>();
  private long missingSince;
  private HttpClient http;

  Registry(Address address) {
    this.address = address;
  }

  static Schema.Parser parser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  @Override
  public Schema apply(int id) {
    var schema = known.get(id);
    if (schema != null) return schema;
    if (System.currentTimeMillis() - missingSince > KEEP_MISS_MS) {
      missing.clear();
      missingSince = System.currentTimeMillis();
    }
    JsonNode found = id < 0 || missing.contains(id) ? null : get("/schemas/ids/" + id);
    if (found == null || !found.path("schemaType").asText("AVRO").equals("AVRO")) {
      missing.add(id);
      throw new BadRow("The registry has no Avro schema with the id " + id);
    }
    known.put(id, schema = parse(found, parser(), new HashSet<>()));
    return schema;
  }

  private Schema parse(JsonNode source, Schema.Parser parser, Set<String> seen) {
    for (JsonNode reference : source.path("references")) {
      if (!seen.add(reference.path("name").asText())) continue;
      String subject = reference.path("subject").asText();
      String segment = URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20");
      int version = reference.path("version").asInt();
      var found = get("/subjects/" + segment + "/versions/" + version + "?deleted=true");
      if (found == null) throw new IllegalStateException("The registry has lost " + subject);
      parse(found, parser, seen);
    }
    return parser.parse(source.path("schema").asText());
  }

  private JsonNode get(String path) {
    var request = HttpRequest.newBuilder(URI.create(address.url() + path)).timeout(TIMEOUT);
    if (address.authorization() != null) request.header("authorization", address.authorization());
    try {
      var answer = client().send(request.build(), HttpResponse.BodyHandlers.ofString());
      if (answer.statusCode() == 200) return Main.JSON.readTree(answer.body());
      if (answer.body().matches("(?s).*\"error_code\"\\s*:\\s*4040[123]\\b.*")) return null;
      throw new IOException("it answered " + answer.statusCode());
    } catch (IOException | InterruptedException error) {
      // Without a cause, so that this is the line that Heddle shows.
      throw new IllegalStateException("The schema registry cannot be asked: " + error);
    }
  }

  private HttpClient client() {
    if (http != null) return http;
    var builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    if (!address.tls().isEmpty()) {
      var tls = new DefaultSslEngineFactory();
      tls.configure(new ConfigDef().withClientSslSupport().parse(address.tls()));
      builder.sslContext(tls.sslContext());
    }
    return http = builder.build();
  }
}
