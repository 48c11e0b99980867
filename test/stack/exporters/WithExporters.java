import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Runs a main class beside two Prometheus JMX exporters. The agent keeps its metrics in a static registry,
 * so a second -javaagent flag fails; here each copy gets a class loader of its own.
 *
 * <p>Arguments: the agent's jar, the options of each exporter, the main class, and its one argument.
 */
public class WithExporters {
  public static void main(String[] args) throws Exception {
    URL[] jar = {Path.of(args[0]).toUri().toURL()};
    for (String options : new String[] {args[1], args[2]}) {
      new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())
          .loadClass("io.prometheus.jmx.JavaAgent")
          .getMethod("premain", String.class, Instrumentation.class)
          .invoke(null, options, null);
    }
    Class.forName(args[3]).getMethod("main", String[].class).invoke(null, (Object) new String[] {args[4]});
  }
}
