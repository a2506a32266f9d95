// Recall or remember from any page.
import { $, all, ask, decide, element, isTyping, pageUrl } from "./common.js";

const dialog = $("#palette");
const input = $("input", dialog);
let options = [];
let chosen = 0;
let latest;

export function startPalette() {
  $("[data-palette]").onclick = open;
  document.addEventListener("keydown", (event) => {
    const isShortcut = event.key === "k" && (event.ctrlKey || event.metaKey);
    if (!isShortcut && (event.key !== "/" || isTyping(event))) return;
    event.preventDefault();
    open();
  });
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  input.oninput = () => (latest = look());
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) return choose((chosen + step + options.length) % options.length);
    if (event.shiftKey) return input.value.trim() && remember(input.value.trim());
    await latest;
    options[chosen]?.run();
  };
}

function open() {
  dialog.showModal();
  input.select();
  latest = look();
}

async function look() {
  const q = input.value.trim();
  const go = (url) => () => location.assign(url);
  const sections = all(".side nav a").map((link) => ({ label: link.firstChild.textContent, detail: "Go to", run: go(link.href) }));
  if (!q) return show(sections);
  const [recalled, found] = await Promise.all([ask("recall", { q, limit: 5 }), ask("search", { q, limit: 3 })]);
  if (q !== input.value.trim()) return;
  const trust = (it) => (it.recall.state === "ready" ? "approved" : it.recall.reason);
  show([
    ...sections.filter((it) => it.label.toLowerCase().startsWith(q.toLowerCase())),
    ...(recalled.memories ?? []).map((it) => ({ label: it.snippet, detail: `Memory · ${it.confidence} match · ${trust(it)}`, run: go(pageUrl(it.path)) })),
    ...(found.results ?? []).map((it) => ({ label: it.title, detail: `Note${it.heading && ` · ${it.heading}`}`, run: go(pageUrl(it.path)) })),
    { label: "See all results", detail: "Search", run: go(`/search?${new URLSearchParams({ q })}`) },
    { label: `Remember “${q}”`, detail: "Saved as approved", run: () => remember(q) },
  ]);
}

function show(found) {
  options = found;
  const row = ({ label, detail, run }, at) =>
    element("li", { id: `option-${at}`, role: "option", className: "row", onclick: run }, element("span", {}, label), element("span", { className: "meta" }, detail));
  $("#options").replaceChildren(...found.map(row));
  choose(0);
}

function choose(at) {
  chosen = at;
  all("#options li").forEach((row, place) => (row.ariaSelected = place === at));
  input.setAttribute("aria-activedescendant", `option-${at}`);
  $(`#option-${at}`)?.scrollIntoView({ block: "nearest" });
}

async function remember(text) {
  dialog.close();
  if (await decide({ action: "remember", text })) input.value = "";
}
