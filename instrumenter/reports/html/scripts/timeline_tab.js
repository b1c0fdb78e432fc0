// One JVM's timeline beside the chosen moment.

import { segmented } from "./controls.js";
import { section, shownWindow, withRows } from "./data.js";
import { notNarrowed } from "./details.js";
import { clamp, empty, fill, h, prose } from "./dom.js";
import { legend } from "./figures.js";
import { momentDetails } from "./moment.js";
import { remember } from "./route.js";
import { loadStacks } from "./stacks.js";
import { lanesOf } from "./timeline_lanes.js";
import { TimelinePlot } from "./timeline_plot.js";

export async function timelineTab(tab) {
  const [index] = await Promise.all([section("timelines"), loadStacks()]);
  return new TimelineTab(tab, index);
}

class TimelineTab {
  constructor(tab, index) {
    Object.assign(this, { tab, index });
    const button = (label, onclick) => h("button.button", { onclick }, label);
    const jvms = index.jvms.map((jvm) => [jvm, jvm]);
    this.jvms = segmented("JVM", jvms, (jvm) => this.show({ jvm }));
    this.reset = button("Zoom out", () => {
      this.plot.element.focus();
      this.plot.zoomTo(...this.plot.bounds);
    });
    this.steps = [
      button("Earlier wait", () => this.step(-1)),
      button("Later wait", () => this.step(1)),
    ];
    this.plot = new TimelinePlot({
      onMoment: (moment) => this.choose(moment),
      onZoom: (view) => {
        this.reset.hidden = !view;
        this.note({ zoom: view?.join("-") });
      },
      keys: { p: () => this.step(-1), n: () => this.step(1) },
    });
    this.nothing = h("div.nothing");
    this.notes = h("footer.notes");
    this.details = h("aside.details.narrow", { "aria-label": "Moment", "aria-live": "polite" });
    const key = legend(
      ["running", "runnable"],
      ["blocked", "blocked"],
      ["waiting", "waiting"],
      ["gc", "collecting"],
    );
    this.element = h(
      "div.workspace",
      h("div.toolbar", this.jvms.element, h("span.count", key), this.reset, this.steps),
      notNarrowed("The figures beside the lanes are those of the whole recording."),
      h("div.split", h("div.panel", this.plot.element, this.nothing, this.notes), this.details),
    );
  }

  async show(state) {
    this.state = state;
    const number = Math.max(0, this.index.jvms.indexOf(state.jvm));
    const data = await section(`timeline-${number}`);
    if (state !== this.state) return;
    if (data !== this.data) this.draw(data);
    this.jvms.press(this.index.jvms[number]);
    const { bounds } = this.plot;
    const zoom = /^(\d+)-(\d+)$/.exec(state.zoom ?? "");
    this.plot.zoomTo(...(zoom ? zoom.slice(1).map(Number) : bounds));
    const [from, to] = this.plot.view;
    const usual = data.moment_ns >= from && data.moment_ns <= to ? data.moment_ns : null;
    this.choose(Number(state.at) >= 0 ? clamp(Number(state.at), ...bounds) : usual);
  }

  draw(data) {
    this.data = data;
    this.waits = withRows(data.waits);
    const middles = this.waits.rows.map(({ time_ns, wait_ns }) =>
      Math.round(time_ns + wait_ns / 2),
    );
    const bounds = shownWindow()?.ends ?? [0, data.end_ns || 1];
    this.middles = middles
      .filter((at) => bounds[0] <= at && at <= bounds[1])
      .toSorted((left, right) => left - right);
    const lanes = lanesOf(data, this.waits, withRows(data.gc));
    this.plot.element.hidden = !lanes.length;
    this.details.hidden = !middles.length;
    for (const step of this.steps) step.hidden = !this.middles.length;
    this.plot.show(lanes, bounds);
    fill(this.nothing, !lanes.length && empty(this.index.why_empty));
    fill(
      this.notes,
      [...this.index.notes, ...data.notes].map((note) => h("span", prose(note))),
      lanes.length && h("span.keys", "Drag or + zooms, arrows move, N and P step through waits"),
    );
  }

  note(changes) {
    this.state = { ...this.state, ...changes };
    remember(this.tab, this.state);
  }

  choose(moment) {
    this.note({ at: moment });
    this.plot.point(moment);
    fill(this.details, momentDetails(moment, this.waits, this.data.cycles));
  }

  step(direction) {
    const now = this.plot.moment ?? -1;
    const { middles } = this;
    const next =
      direction > 0 ? middles.find((at) => at > now) : middles.findLast((at) => at < now);
    if (next != null) this.choose(next);
  }
}
