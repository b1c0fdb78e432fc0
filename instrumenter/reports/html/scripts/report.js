// The tabs of a profile's page.

import { hasSection, section } from "./data.js";
import { part } from "./details.js";
import { facts } from "./dom.js";
import { explorer } from "./explorer.js";
import { briefOpening } from "./findings.js";
import { Painter } from "./flame_painters.js";
import { flameTab } from "./flame_tab.js";
import { heapTab } from "./heap_tab.js";
import {
  moreOfClass,
  moreOfGroup,
  moreOfLine,
  moreOfMethod,
  moreOfSite,
} from "./method_details.js";
import { moreOfLock, moreOfMoment, moreOfThread } from "./monitor_details.js";
import { overview } from "./overview.js";
import { moreOfRequest, moreOfRoute } from "./route_details.js";
import { start } from "./shell.js";
import { strip } from "./strip.js";
import { timelineTab } from "./timeline_tab.js";

const keys = ["name"];
const inWindow = "A window does not narrow this table. It is that of the whole recording.";

const methods = explorer([
  { id: "methods", label: "Methods", keys, more: moreOfMethod },
  { id: "method-classes", label: "Classes", keys, more: moreOfGroup("methods", "Its methods") },
  { id: "method-packages", label: "Packages", keys, more: moreOfGroup("methods", "Its methods") },
  { id: "sites", label: "Sites", keys: ["site"], more: moreOfSite },
  {
    id: "calls",
    label: "Slowest calls",
    more: moreOfSite,
    inWindow: "The window only filters the slowest calls that were kept of the whole recording.",
  },
]);

const lines = explorer([{ id: "lines", label: "Lines", keys: ["name", "line"], more: moreOfLine }]);

const allocations = explorer([
  { id: "allocations", label: "Classes", keys: ["name", "under"], more: moreOfClass },
  {
    id: "allocation-packages",
    label: "Packages",
    keys,
    more: moreOfGroup("allocations", "Its classes"),
  },
  { id: "allocation-sites", label: "Sites", keys: ["site"] },
  { id: "survivors", label: "Survivors", inWindow },
  { id: "gc", label: "Garbage collection", more: moreOfMoment("interval_ns") },
]);

const threads = explorer([
  { id: "threads", label: "Threads", keys: ["name", "id", "jvm"], more: moreOfThread },
  { id: "thread-starts", label: "Starts" },
]);

const locks = explorer([
  { id: "locks", label: "Locks", more: moreOfLock, inWindow },
  { id: "blocks", label: "Waits", more: moreOfMoment("wait_ns") },
]);

async function moreOfJvm(_, row) {
  const recording = (await section("recordings")).find(({ jvm }) => jvm === row.jvm);
  return part("Process and config", facts(recording.facts, "wide"));
}

const recording = explorer([
  { id: "jvms", label: "JVMs", more: moreOfJvm, opensFirst: true, inWindow },
  { id: "instrumented", label: "Matched methods", inWindow },
]);

const statements = {
  id: "sql",
  label: "Statements",
  keys: ["name", "route"],
  inWindow,
};

const routes = explorer([
  {
    id: "routes",
    label: "Routes",
    keys,
    lead: briefOpening,
    more: moreOfRoute,
    opensFirst: true,
    inWindow,
  },
  { id: "requests", label: "Slowest requests", keys: ["request"], more: moreOfRequest, inWindow },
  statements,
]);

const tabs = [
  { id: "overview", title: "Overview", build: overview },
  { id: "flame", title: "Flame graph", build: flameTab(Painter) },
  { id: "methods", title: "Methods", build: methods },
  { id: "lines", title: "Lines", build: lines },
  { id: "allocations", title: "Allocations", build: allocations },
  { id: "heap", title: "Heap", build: heapTab },
  { id: "timeline", title: "Timeline", build: timelineTab },
  { id: "threads", title: "Threads", build: threads },
  { id: "locks", title: "Locks", build: locks },
  { id: "recording", title: "Recording", build: recording },
];

if (hasSection("routes")) tabs.unshift({ id: "routes", title: "Routes", build: routes });
else if (hasSection("sql")) {
  tabs.splice(4, 0, { id: "sql", title: "SQL", build: explorer([statements]) });
}

start(tabs, strip);
