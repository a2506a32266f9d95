// Draws a graph in #graph, with pan and zoom. A classic script, since a snapshot opened from disk cannot load modules.
window.Drawing = class {
  #svg = document.getElementById("graph");
  #view = { x: 0, y: 0, scale: 1 };
  #nodes = [];
  #edges = [];

  // `urlOf` gives a node's address. `onOpen`, if given, takes the place of following it.
  constructor(urlOf, onOpen) {
    Object.assign(this, { urlOf, onOpen });
    this.#listen();
  }

  show(nodes, edges) {
    const earlier = new Map(this.#nodes.map((node) => [node.path, node]));
    const byPath = new Map(nodes.map((node) => [node.path, Object.assign(node, { links: 0 })]));
    this.#nodes = nodes;
    this.#edges = edges.map((edge) => ({ from: byPath.get(edge.source), to: byPath.get(edge.target), weight: edge.weight ?? 2 }));
    for (const { from, to } of this.#edges) from.links++, to.links++;
    nodes.forEach((node, at) => {
      const start = earlier.get(node.path) ?? { x: node.x ?? 30 * Math.sqrt(at) * Math.cos(2.4 * at), y: node.y ?? 30 * Math.sqrt(at) * Math.sin(2.4 * at) };
      Object.assign(node, { x: start.x, y: start.y, radius: Math.min(16, 5 + 1.3 * Math.sqrt(node.links)) });
    });
    this.#settle(earlier.size ? 0.15 : 1);
    this.#build();
    if (!earlier.size) this.#fit();
    this.#place();
    this.#svg.append(...this.#svg.querySelectorAll(".labelled")); // Above the dots around them.
  }

  // Brings out one node and its neighbours; with no path, all alike.
  choose(path) {
    const near = new Set([path]);
    for (const { from, to, shape } of this.#edges) {
      if (shape.classList.toggle("near", from.path === path || to.path === path)) near.add(from.path).add(to.path);
    }
    for (const node of this.#nodes) {
      node.shape.classList.toggle("near", near.has(node.path));
      node.shape.classList.toggle("chosen", node.path === path);
    }
    this.#svg.classList.toggle("narrowed", this.#nodes.some((node) => node.path === path));
  }

  // Puts a node in the middle of what a pane of this width leaves free.
  centre(path, covered) {
    const node = this.#nodes.find((it) => it.path === path);
    if (node) Object.assign(this.#view, { x: node.x + covered / 2 / this.#view.scale, y: node.y });
    this.#place();
  }

  // Nodes push each other away, edges pull, and everything drifts to the middle, ever more gently.
  #settle(warmth) {
    for (let heat = warmth; heat > 0.01; heat *= 0.975) {
      for (const node of this.#nodes) Object.assign(node, { dx: -0.05 * node.x, dy: -0.08 * node.y });
      this.#nodes.forEach((one, at) => {
        for (let next = at + 1; next < this.#nodes.length; next++) {
          const other = this.#nodes[next];
          const x = one.x - other.x || 0.1, y = one.y - other.y;
          const push = 500 / (x * x + y * y + 25);
          one.dx += x * push, one.dy += y * push, other.dx -= x * push, other.dy -= y * push;
        }
      });
      for (const { from, to, weight } of this.#edges) {
        const pull = (0.08 * Math.sqrt(Math.min(weight, 8))) / Math.sqrt(Math.min(from.links, to.links));
        const x = (to.x - from.x) * pull, y = (to.y - from.y) * pull;
        from.dx += x, from.dy += y, to.dx -= x, to.dy -= y;
      }
      for (const node of this.#nodes) {
        const step = heat * Math.min(1, 40 / Math.hypot(node.dx, node.dy));
        node.x += node.dx * step, node.y += node.dy * step;
      }
    }
  }

  #build() {
    const make = (tag, attributes, ...children) => {
      const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
      made.append(...children);
      return made;
    };
    const sizes = Map.groupBy(this.#nodes, (node) => node.group);
    const groups = [...sizes.keys()].sort((a, b) => sizes.get(b).length - sizes.get(a).length);
    const colour = (group) => `group-${Math.min(7, groups.indexOf(group))}`;
    for (const edge of this.#edges) {
      const { from, to, weight } = edge;
      edge.shape = make("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": Math.min(6, 0.55 * weight) });
    }
    for (const node of this.#nodes) {
      node.label = make("text", { x: node.x }, node.title.length > 32 ? `${node.title.slice(0, 30)}…` : node.title);
      node.dot = make("circle", { cx: node.x, cy: node.y });
      node.shape = make("a", { href: this.urlOf(node), class: colour(node.group), "aria-label": node.title }, node.dot, node.label);
      node.shape.onclick = (event) => this.onOpen && !event.ctrlKey && !event.metaKey && (event.preventDefault(), this.onOpen(node));
    }
    this.#svg.replaceChildren(...[...this.#edges, ...this.#nodes].map((it) => it.shape));
    const keys = groups.slice(0, 8).map((group, at) => {
      const key = Object.assign(document.createElement("li"), { className: colour(group) });
      key.textContent = at === 7 && groups.length > 8 ? "others" : group;
      return key;
    });
    document.getElementById("legend").replaceChildren(...keys);
  }

  #fit() {
    const [xs, ys] = ["x", "y"].map((axis) => this.#nodes.map((node) => node[axis]).concat(0));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { width, height } = this.#svg.getBoundingClientRect();
    const scale = Math.min(2.2, (width - 130) / (right - left + 1), (height - 110) / (bottom - top + 1));
    this.#view = { x: (left + right) / 2, y: (top + bottom) / 2, scale: Math.max(0.05, scale) };
  }

  // Dots and labels keep their size on screen. The most linked pages are labelled first, where there is room.
  #place() {
    const { x, y, scale } = this.#view;
    const { width, height } = this.#svg.getBoundingClientRect();
    this.#svg.setAttribute("viewBox", [x - width / scale / 2, y - height / scale / 2, width / scale, height / scale].join(" "));
    if (this.placed === this.#nodes && this.placedAt === scale) return;
    Object.assign(this, { placed: this.#nodes, placedAt: scale });
    this.#svg.setAttribute("font-size", 12 / scale);
    const labelled = [];
    for (const node of this.#nodes.toSorted((a, b) => b.links - a.links)) {
      const radius = (node.radius * Math.min(1, Math.sqrt(scale))) / scale;
      const isCrowdedBy = (other) =>
        Math.abs(other.y - node.y) * scale < (this.#nodes.length > 40 ? 36 : 16) &&
        Math.abs(other.x - node.x) * scale < 3.4 * (other.label.textContent.length + node.label.textContent.length) + 10;
      node.dot.setAttribute("r", radius);
      node.label.setAttribute("y", node.y + radius + 14 / scale);
      if (node.shape.classList.toggle("labelled", !labelled.some(isCrowdedBy))) labelled.push(node);
    }
  }

  // By pixels, and by a factor about a point that is given from the middle.
  #move(right, down, factor = 1, aboutX = 0, aboutY = 0) {
    const { x, y, scale } = this.#view;
    const next = Math.min(8, Math.max(0.05, scale * factor));
    const shift = 1 / scale - 1 / next;
    this.#view = { x: x - right / scale + aboutX * shift, y: y - down / scale + aboutY * shift, scale: next };
    this.#place();
  }

  #listen() {
    const svg = this.#svg;
    let last;
    svg.onpointerdown = (event) => event.target === svg && (svg.setPointerCapture(event.pointerId), (last = event));
    svg.onpointermove = (event) => {
      if (!svg.hasPointerCapture(event.pointerId)) return;
      this.#move(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    svg.onwheel = (event) => {
      event.preventDefault();
      const box = svg.getBoundingClientRect();
      this.#move(0, 0, Math.exp(-event.deltaY / 400), event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
    };
    svg.onkeydown = (event) => {
      const moves = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60], "+": [0, 0, 1.3], "=": [0, 0, 1.3], "-": [0, 0, 0.77] };
      if (!moves[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#move(...moves[event.key]);
    };
    for (const button of document.querySelectorAll("[data-zoom]")) button.onclick = () => this.#move(0, 0, Number(button.dataset.zoom));
    addEventListener("resize", () => this.#place());
  }
};
