// The tabs of a profile's page.

import { section } from "./data.js";
import { part } from "./details.js";
import { facts } from "./dom.js";
import { explorer } from "./explorer.js";
import { Painter } from "./flame_painters.js";
import { flameTab } from "./flame_tab.js";
import { moreOfClass, moreOfGroup, moreOfMethod, moreOfSite } from "./method_details.js";
import { moreOfLock, moreOfMoment, moreOfThread } from "./monitor_details.js";
import { overview } from "./overview.js";
import { start } from "./shell.js";
import { timelineTab } from "./timeline_tab.js";

const methods = explorer([
  { id: "methods", label: "Methods", more: moreOfMethod },
  { id: "method-classes", label: "Classes", more: moreOfGroup("methods", "Its methods") },
  { id: "method-packages", label: "Packages", more: moreOfGroup("methods", "Its methods") },
  { id: "sites", label: "Sites", more: moreOfSite },
  { id: "calls", label: "Slowest calls", more: moreOfSite },
]);

const allocations = explorer([
  { id: "allocations", label: "Classes", more: moreOfClass },
  { id: "allocation-packages", label: "Packages", more: moreOfGroup("allocations", "Its classes") },
  { id: "allocation-sites", label: "Sites" },
  { id: "gc", label: "Garbage collection", more: moreOfMoment("interval_ns") },
]);

const threads = explorer([{ id: "threads", label: "Threads", more: moreOfThread }]);

const locks = explorer([
  { id: "locks", label: "Locks", more: moreOfLock },
  { id: "blocks", label: "Waits", more: moreOfMoment("wait_ns") },
]);

async function moreOfJvm(_, row) {
  const recording = (await section("recordings")).find(({ jvm }) => jvm === row.jvm);
  return part("Process and config", facts(recording.facts, "wide"));
}

const recording = explorer([
  { id: "jvms", label: "JVMs", more: moreOfJvm, opensFirst: true },
  { id: "instrumented", label: "Matched methods" },
]);

start([
  { id: "overview", title: "Overview", build: overview },
  { id: "flame", title: "Flame graph", build: flameTab(Painter) },
  { id: "methods", title: "Methods", build: methods },
  { id: "allocations", title: "Allocations", build: allocations },
  { id: "timeline", title: "Timeline", build: timelineTab },
  { id: "threads", title: "Threads", build: threads },
  { id: "locks", title: "Locks", build: locks },
  { id: "recording", title: "Recording", build: recording },
]);
