// The viewer's graph: a neighbourhood at a time, with a pane to read in.
import { $, ask, element, fetchPage, pageUrl } from "./common.js";

const drawing = new Drawing((node) => pageUrl(node.path), (node) => read(node.path));
const reader = $("#reader");
let chosen;

export async function draw() {
  const { nodes = [], edges = [], node_count: total, error } = await ask("graph-layout", location.search);
  $("#nothing").hidden = nodes.length > 0;
  $(".drawing").hidden = !nodes.length;
  const extent = `${nodes.length.toLocaleString()} of ${total?.toLocaleString()} pages`;
  $("#extent").textContent = error ?? (nodes.length < total ? `${extent}. Choose one to explore around it.` : total ? extent : "");
  if (nodes.length) drawing.show(nodes, edges);
  drawing.choose(chosen);
}

async function read(path) {
  drawing.choose((chosen = path));
  const page = await fetchPage(pageUrl(path));
  if (chosen !== path) return;
  const around = new URLSearchParams(location.search);
  around.set("focus", path);
  const actions = element(
    "div",
    { className: "actions" },
    element("a", { className: "button", href: pageUrl(path) }, "Open"),
    element("a", { className: "button", href: `?${around}` }, "Explore around"),
    element("button", { onclick: close }, "Close"),
  );
  reader.replaceChildren($("main :is(h1, h2)", page), actions, ...page.querySelectorAll("main p.note, #body"));
  reader.hidden = false;
  drawing.centre(path, reader.offsetWidth);
  $("a", actions).focus({ preventScroll: true });
}

function close() {
  $("#graph .chosen")?.focus();
  reader.hidden = true;
  drawing.choose((chosen = undefined));
}

reader.onclick = (event) => {
  const link = event.target.closest("#body a[href^='/page/']");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  read(decodeURIComponent(link.pathname.slice("/page/".length)));
};
addEventListener("keydown", (event) => event.key === "Escape" && !reader.hidden && close());
await draw();
