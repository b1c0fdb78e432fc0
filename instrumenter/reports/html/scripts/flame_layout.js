// Where each frame of a graph goes. Frames are numbered depth first, and frame 0 is the root.

export class FlameLayout {
  /** `widths` is the column of `graph` that gives each frame its width. */
  constructor(graph, widths) {
    const { depth } = graph;
    const size = depth.length;
    Object.assign(this, { graph, widths, depth, size });
    this.left = new Float64Array(size);
    this.parent = new Int32Array(size).fill(-1);
    this.end = new Int32Array(size).fill(size); // the first frame that is not below this one
    const open = [0];
    const taken = new Float64Array(size);
    for (let frame = 1; frame < size; frame++) {
      while (open.length > depth[frame]) this.end[open.pop()] = frame;
      const parent = (this.parent[frame] = open.at(-1));
      this.left[frame] = this.left[parent] + taken[parent];
      taken[parent] += widths[frame];
      open.push(frame);
    }
  }

  /** A hash of the names on a frame's path, which finds it again in another metric or window. */
  idOf(frame) {
    if (!this.ids) {
      this.ids = new Uint32Array(this.size);
      for (let each = 1; each < this.size; each++) {
        const above = this.ids[this.parent[each]];
        const mixed = Math.imul(above ^ (above >>> 15), 0x85ebca6b) + this.graph.name[each] + 1;
        this.ids[each] = Math.imul(mixed, 0x9e3779b1);
      }
    }
    return this.ids[frame].toString(36);
  }

  frameOf(id) {
    if (id == null) return null;
    this.idOf(0);
    const frame = this.ids.indexOf(parseInt(id, 36));
    return this.widths[frame] ? frame : null;
  }

  /** A frame and those above it, from the root. */
  path(frame) {
    const frames = [];
    for (; frame >= 0; frame = this.parent[frame]) frames.push(frame);
    return frames.toReversed();
  }

  children(frame) {
    const frames = [];
    for (let child = frame + 1; child < this.end[frame]; child = this.end[child]) {
      if (this.widths[child]) frames.push(child);
    }
    return frames;
  }

  /** The frames to draw when `zoom` fills `width` pixels, each with its `x` and `width`. */
  boxes(zoom, width, narrowest) {
    const boxes = this.path(this.parent[zoom]).map((frame) => ({
      frame,
      x: 0,
      width,
      above: true,
    }));
    const scale = width / this.widths[zoom];
    for (let frame = zoom; frame < this.end[zoom];) {
      const pixels = this.widths[frame] * scale;
      if (pixels >= narrowest) {
        boxes.push({ frame, x: (this.left[frame] - this.left[zoom]) * scale, width: pixels });
        frame++;
      } else {
        frame = this.end[frame];
      }
    }
    return boxes;
  }

  /** The frames whose name passes `test` and that lie below no other such, the widest first. */
  outermost(test) {
    const frames = [];
    for (let frame = 1; frame < this.size;) {
      const found = this.widths[frame] && test(this.graph.name[frame]);
      if (found) frames.push(frame);
      frame = found ? this.end[frame] : frame + 1;
    }
    return frames.toSorted((a, b) => this.widths[b] - this.widths[a]);
  }

  /** The part of the graph's width that frames which do not overlap take up. */
  share(frames) {
    return frames.reduce((width, frame) => width + this.widths[frame], 0) / this.widths[0];
  }
}
