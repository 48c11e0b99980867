package heddle;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** The checkpoints and savepoints of one transform, which are two levels below its folder. */
final class Snapshots {
  record Snapshot(String path, long id, boolean savepoint) {}

  /** Null if there is none. Ids go on rising from one Flink job to the one restored from it. */
  static Snapshot newest(String folder) throws IOException {
    var found = new ArrayList<Snapshot>();
    for (Path job : children(new Path(folder))) {
      for (Path snapshot : children(job)) {
        // Flink writes this file last, and all at once.
        var metadata = new Path(snapshot, "_metadata");
        if (!metadata.getFileSystem().exists(metadata)) continue;
        try (var header = new DataInputStream(metadata.getFileSystem().open(metadata))) {
          header.readLong(); // the magic number and the version
          boolean savepoint = snapshot.getName().startsWith("savepoint-");
          found.add(new Snapshot(snapshot.toString(), header.readLong(), savepoint));
        }
      }
    }
    return found.stream().max(Comparator.comparingLong(Snapshot::id)).orElse(null);
  }

  static boolean discard(String folder) throws IOException {
    var path = new Path(folder);
    return path.getFileSystem().delete(path, true);
  }

  private static List<Path> children(Path folder) throws IOException {
    var system = folder.getFileSystem();
    if (!system.exists(folder)) return List.of();
    return List.of(system.listStatus(folder)).stream()
        .filter(FileStatus::isDir)
        .map(FileStatus::getPath)
        .toList();
  }
}
