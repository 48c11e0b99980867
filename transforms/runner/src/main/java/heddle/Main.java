package heddle;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Takes a verb and its argument. Run, batch and preview are jobs. The others are questions, asked through
 * Flink's plan route, which starts nothing: the answer comes back as the name of the plan.
 */
public final class Main {
  static final ObjectMapper JSON = new ObjectMapper();

  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    if (List.of("run", "batch", "preview").contains(args[0])) {
      var program = JSON.readValue(args[1], Program.class);
      var query = new Query(env, program);
      if (args[0].equals("run")) Sinks.attach(query, program);
      else if (args[0].equals("batch")) Batch.attach(query, program.batch());
      else Preview.attach(query);
      env.executeAsync();
      return;
    }
    Object answer =
        switch (args[0]) {
          case "describe" -> describe(env, JSON.readValue(args[1], Program.class));
          case "locate" -> Snapshots.newest(args[1]);
          case "discard" -> Snapshots.discard(args[1]);
          default -> throw new IllegalArgumentException("There is no verb " + args[0]);
        };
    env.fromSequence(0, 0).sinkTo(new DiscardingSink<>());
    env.executeAsync(JSON.writeValueAsString(answer));
  }

  private static Map<String, Object> describe(StreamExecutionEnvironment env, Program program) {
    var answer = new LinkedHashMap<String, Object>();
    try {
      var query = new Query(env, program);
      answer.put("topics", query.topics());
      answer.put("row", Types.describe(query.type));
      answer.put("updates", query.updates);
      answer.put("state", query.state);
    } catch (Refusal refusal) {
      answer.put("refusal", Map.of("path", refusal.path, "messages", refusal.messages()));
    }
    return answer;
  }
}
