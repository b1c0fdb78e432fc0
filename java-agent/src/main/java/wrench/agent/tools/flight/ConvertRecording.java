package wrench.agent.tools.flight;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import wrench.agent.config.Options;
import wrench.agent.output.Json;

/**
 * Prints the profile of a flight recording. The arguments are the file, its start since the epoch
 * and its length in nanoseconds, and patterns in the form of the agent's options.
 */
public final class ConvertRecording {
  // The exit codes with which one line on standard error says what is wrong with the file.
  private static final int BAD_FILE = 3;
  private static final int TOO_LARGE = 4;

  private final Intervals intervals;
  private final Notes notes = new Notes();
  private final Settings settings = new Settings();
  private final RecordedJvm jvm = new RecordedJvm();
  private final StackTable stacks = new StackTable();
  private final ThreadTable threads;
  private final TimeSamples time;
  private final AllocationSamples allocations;
  private final LockWaits locks;
  private final Collectors collectors;

  private ConvertRecording(Intervals intervals) {
    this.intervals = intervals;
    threads = new ThreadTable(intervals, settings);
    time = new TimeSamples(intervals, settings, threads, stacks);
    allocations = new AllocationSamples(intervals, settings, threads, stacks);
    locks = new LockWaits(intervals, settings, threads, stacks);
    collectors = new Collectors(intervals);
  }

  public static void main(String[] args) {
    try {
      convert(args);
    } catch (RowLimit limit) {
      fail(TOO_LARGE, limit.getMessage());
    } catch (OutOfMemoryError full) {
      fail(TOO_LARGE, "it does not fit in this machine's memory");
    } catch (IOException | RuntimeException | InternalError | StackOverflowError damage) {
      fail(BAD_FILE, damage.getMessage() == null ? damage.toString() : damage.getMessage());
    }
  }

  private static void convert(String[] args) throws IOException {
    ConvertRecording converter =
        new ConvertRecording(new Intervals(Long.parseLong(args[1]), Long.parseLong(args[2])));
    converter.read(Path.of(args[0]));
    converter.write(
        converter.jvm.options(args[3]), new Json(new FileOutputStream(FileDescriptor.out)));
  }

  /** The message may quote the file, so only printable ASCII passes. */
  private static void fail(int code, String message) {
    System.err.println(message.replaceAll("[^ -~]", "?"));
    System.exit(code);
  }

  private void read(Path path) throws IOException {
    try (RecordingFile file = new RecordingFile(path)) {
      settings.name(file.readEventTypes());
      while (file.hasMoreEvents()) {
        accept(file.readEvent());
      }
    }
  }

  /** No other event is looked at, so system properties and the environment stay in the file. */
  private void accept(RecordedEvent event) {
    switch (event.getEventType().getName()) {
      case "jdk.ExecutionSample":
        time.addExecution(event);
        break;
      case "jdk.CPUTimeSample":
        time.addCpuTime(event);
        break;
      case "jdk.NativeMethodSample":
        time.addNative(event);
        break;
      case "profiler.WallClockSample":
        time.addWall(event, event.getInt("samples"));
        break;
      case "jdk.SocketRead":
      case "jdk.SocketWrite":
      case "jdk.FileRead":
      case "jdk.FileWrite":
      case "jdk.FileForce":
        time.addInputOutput(event);
        break;
      case "jdk.JavaMonitorEnter":
      case "jdk.JavaMonitorWait":
      case "jdk.ThreadPark":
      case "jdk.ThreadSleep":
        time.addWait(event);
        locks.add(event);
        break;
      case "jdk.ObjectAllocationSample":
        allocations.addThrottled(event);
        break;
      case "jdk.ObjectAllocationInNewTLAB":
        allocations.addAtBuffer(event, "tlabSize");
        break;
      case "jdk.ObjectAllocationOutsideTLAB":
        allocations.addAtBuffer(event, "allocationSize");
        break;
      case "jdk.GarbageCollection":
        collectors.addCollection(event);
        break;
      case "jdk.GCHeapSummary":
        collectors.addHeap(event);
        break;
      case "jdk.ThreadStart":
        threads.addStart(event);
        break;
      case "jdk.ThreadEnd":
        threads.addEnd(event);
        break;
      case "jdk.ActiveSetting":
        settings.add(event, intervals.startOf(event));
        break;
      case "jdk.ActiveRecording":
        jvm.addName(event.getString("name"));
        break;
      case "jdk.JVMInformation":
        jvm.addProcess(event);
        break;
      case "jdk.GCHeapConfiguration":
        jvm.maxHeapBytes = event.getLong("maxSize");
        break;
      default:
        break;
    }
  }

  private void write(Options options, Json json) {
    Inclusion included = new Inclusion(options, jvm, stacks, notes);
    jvm.explain(options, settings, notes);
    json.raw("{\"format\":\"wrench\",\"version\":2,\"tables\":{");
    TableWriter out = new TableWriter(json);
    intervals.write(out);
    stacks.write(out, included);
    time.write(out, notes);
    allocations.write(out);
    locks.write(out);
    collectors.write(out);
    threads.write(out); // last, as the others fill in its meters
    out.finish();
    Map<String, Object> recording = new LinkedHashMap<>();
    jvm.describe(recording, intervals);
    included.describe(recording);
    recording.put("sampling", time.sampling());
    recording.put("notes", notes.all);
    json.raw("},\"recordings\":[");
    json.value(recording);
    json.raw("]}");
    json.flush();
  }
}
