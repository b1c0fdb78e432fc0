package wrench.agent.features.heap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.output.Tables;

/** What each site had alive at each of a few censuses, which are spread over the recording. */
final class SurvivorLog {
  private static final int MOST_CENSUSES = 32;
  private static final int QUARTERS = 4;
  private static final int SITE_BYTES = 240 + 3 * Float.BYTES * (MOST_CENSUSES + 1);

  /** A census of the whole heap is kept in preference to so many others. */
  private static final int WORTH_OF_A_WHOLE_ONE = 4;

  /** In order of time. */
  final List<Census> censuses = new ArrayList<>();

  private final Recording recording;
  private final Map<List<Object>, Site> sites = new HashMap<>();
  private int taken;
  private int freeColumn;

  /** The objects of one class that one stack made for one route. */
  static final class Site {
    private final float[] bytes = new float[MOST_CENSUSES + 1];
    private final float[] objects = new float[MOST_CENSUSES + 1];
    private final int[] samples = new int[MOST_CENSUSES + 1];

    /** At the latest whole census that found any alive: their bytes by when they were made. */
    private final float[] byQuarter = new float[QUARTERS];

    private Census agedAt;

    void addAge(Census whole, int quarter, double weight) {
      if (agedAt == null || whole.number > agedAt.number) {
        agedAt = whole;
        Arrays.fill(byQuarter, 0);
      }
      byQuarter[quarter] += whole == agedAt ? (float) weight : 0;
    }

    /** A size of 0 is unknown. */
    void add(Census census, double weight, long size) {
      bytes[census.column] += (float) weight;
      objects[census.column] += size == 0 ? 0 : (float) (weight / size);
      samples[census.column]++;
    }
  }

  SurvivorLog(Recording recording) {
    this.recording = recording;
  }

  /** Null before the first. */
  Census last() {
    return censuses.isEmpty() ? null : censuses.get(censuses.size() - 1);
  }

  void add(Census census) {
    census.number = ++taken;
    census.column = freeColumn;
    censuses.add(census);
    freeColumn = censuses.size() <= MOST_CENSUSES ? censuses.size() : dropLeastMissed();
  }

  Site site(ClassInfo type, Stack stack, String route) {
    List<Object> key = Arrays.asList(type, stack, route);
    if (!sites.containsKey(key) && !recording.budget.allows(SITE_BYTES, MemoryBudget.STACKS)) {
      key = Arrays.asList(type, recording.stacks.overflow(stack.innermostMethod()), null);
    }
    Site site = sites.get(key);
    if (site == null) {
      sites.put(key, site = new Site());
      recording.budget.charge(SITE_BYTES);
    }
    return site;
  }

  void write(Tables out) {
    List<Census> complete = new ArrayList<>();
    out.table("censuses", "recording", "time_ns", "heap_bytes", "whole", "occasion", "taken_ns");
    for (Census census : censuses) {
      if (census.complete) {
        complete.add(census);
        out.row(
            0,
            timeOf(census),
            census.heapBytes,
            census.whole,
            census.occasion,
            census.at - recording.startedAt);
      }
    }
    out.table("survivors", "recording", "class_ref", "stack", "route", "steps", "ages");
    for (Map.Entry<List<Object>, Site> site : sites.entrySet()) {
      List<Object> key = site.getKey();
      List<Long> steps = steps(site.getValue(), complete);
      if (!steps.isEmpty()) {
        out.row(0, key.get(0), key.get(1), key.get(2), steps, ages(site.getValue(), complete));
      }
    }
  }

  /** Which quarter of the time up to the census a reading of the nano clock lies in. */
  int quarterOf(long moment, Census census) {
    double part = (double) (moment - recording.startedAt) / Math.max(timeOf(census), 1);
    return Math.max(Math.min((int) (QUARTERS * part), QUARTERS - 1), 0);
  }

  private long timeOf(Census census) {
    return Math.max(census.judgedUpTo - recording.startedAt, 0);
  }

  /** A census and the bytes of each quarter, or null. */
  private static List<Long> ages(Site site, List<Census> complete) {
    long census = complete.indexOf(site.agedAt);
    List<Long> ages = new ArrayList<>(List.of(census));
    for (float bytes : site.byQuarter) {
      ages.add(Math.round((double) bytes));
    }
    return census < 0 ? null : ages;
  }

  /** Four numbers for each census at which the figures changed. */
  private static List<Long> steps(Site site, List<Census> complete) {
    List<Long> steps = new ArrayList<>();
    float before = 0;
    for (int i = 0; i < complete.size(); i++) {
      int column = complete.get(i).column;
      if (site.bytes[column] != before) {
        before = site.bytes[column];
        steps.add((long) i);
        steps.add(Math.round((double) before));
        steps.add(Math.round((double) site.objects[column]));
        steps.add((long) site.samples[column]);
      }
    }
    return steps;
  }

  /** Returns the column that it frees. */
  private int dropLeastMissed() {
    Census lastWhole = null;
    Census fullest = censuses.get(0);
    for (Census census : censuses) {
      lastWhole = census.whole ? census : lastWhole;
      fullest = census.heapBytes >= fullest.heapBytes ? census : fullest;
    }
    int best = 0;
    double least = Double.MAX_VALUE;
    for (int i = 0; i < censuses.size() - 1; i++) {
      Census census = censuses.get(i);
      long from = i == 0 ? recording.startedAt : censuses.get(i - 1).at;
      double loss = (censuses.get(i + 1).at - from) * (census.whole ? WORTH_OF_A_WHOLE_ONE : 1.0);
      // The latest that is complete is the one that a snapshot shows.
      boolean shown = census.complete && !censuses.get(i + 1).complete;

      if (loss < least && census != lastWhole && census != fullest && !shown) {
        best = i;
        least = loss;
      }
    }
    int column = censuses.remove(best).column;
    for (Iterator<Site> each = sites.values().iterator(); each.hasNext(); ) {
      if (clear(each.next(), column)) {
        each.remove();
        recording.budget.charge(-SITE_BYTES);
      }
    }
    return column;
  }

  /** Says whether nothing is left of the site. */
  private static boolean clear(Site site, int column) {
    site.bytes[column] = 0;
    site.objects[column] = 0;
    site.samples[column] = 0;
    for (int samples : site.samples) {
      if (samples > 0) {
        return false;
      }
    }
    return true;
  }
}
