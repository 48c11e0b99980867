package heddle;

import java.util.List;
import java.util.TreeMap;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.table.data.RowData;

/**
 * Counts the rows on their way to a sink, over the transform's whole life. The count is part of
 * each checkpoint and is published when that completes, as the sink's transaction is. So it never
 * includes a row that is read again after a failure.
 */
final class Tally extends RichMapFunction<RowData, RowData>
    implements CheckpointedFunction, CheckpointListener {
  // What a snapshot holds.
  private static final int COUNT = 0;
  private static final int AT_RISK = 1;
  private static final int UNCOMMITTED = 2;
  private static final int OPENED = 3;

  private final String name;
  private final Program.Deployment deployment;

  /** By checkpoint: the count, and the time. */
  private final TreeMap<Long, long[]> awaitingCommit = new TreeMap<>();

  private transient ListState<long[]> state;
  private transient LongCounter committed;
  private long count;
  private long atRisk;

  /** When the oldest row that is not committed came. Kafka counts the time-out from about then. */
  private long opened;

  Tally(String name, Program.Deployment deployment) {
    this.name = name;
    this.deployment = deployment;
  }

  @Override
  public RowData map(RowData row) {
    if (count++ == committed.getLocalValuePrimitive()) opened = System.currentTimeMillis();
    return row;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    var type = PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO;
    state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("tally", type));
    boolean cleanStop = context.getRestoredCheckpointId().orElse(0) == deployment.savepoint();
    for (long[] saved : state.get()) {
      count += saved[COUNT];
      atRisk += saved[AT_RISK];
      // The sink now commits that snapshot's transaction, unless Kafka has aborted it meanwhile.
      boolean expired = System.currentTimeMillis() - saved[OPENED] > deployment.transactionTimeoutMs();
      if (expired && !cleanStop) atRisk += saved[UNCOMMITTED];
    }
    committed = getRuntimeContext().getLongCounter("heddle." + name);
    committed.add(count);
    getRuntimeContext().getLongCounter("heddle." + name + "AtRisk").add(atRisk);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    boolean transactional = deployment.transactionPrefix() != null;
    long uncommitted = transactional ? count - committed.getLocalValuePrimitive() : 0;
    state.update(List.of(new long[] {count, atRisk, uncommitted, opened}));
    awaitingCommit.put(context.getCheckpointId(), new long[] {count, System.currentTimeMillis()});
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    var done = awaitingCommit.floorEntry(checkpoint);
    if (done == null) return;
    committed.add(done.getValue()[0] - committed.getLocalValuePrimitive());
    opened = done.getValue()[1];
    awaitingCommit.headMap(checkpoint, true).clear();
  }
}
