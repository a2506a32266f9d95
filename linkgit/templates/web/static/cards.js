// Deciding about cards, by button or by key.
import { $, all, decide, element, isTyping, toast, undo } from "./common.js";

const cards = () => all(".card[data-key]");
const cardOf = (key) => cards().find((card) => card.dataset.key === key);
const current = () => document.activeElement.closest(".card[data-key]") ?? $(".card.bare");
let isBusy = false;

export function startCards() {
  $("article.card[data-key]")?.focus({ preventScroll: true });
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", ({ target }) => target.closest("[data-action]") && press(target.closest("[data-action]")));
  document.addEventListener("reset", ({ target }) => {
    target.hidden = true;
    target.closest(".card").focus();
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches(".editor")) return;
    event.preventDefault();
    send(event.target.closest(".card"), { action: "edit", text: $("textarea", event.target).value });
  });
}

// Around new content: the focus stays on its card, or moves to the next once that is settled.
// A card whose text changed under the person's eyes must be read again before it can be decided.
// An edit that was refused, or is still being typed, stays in its box, under the text as it is now.
export function keepingPlace(replace, settled) {
  const before = new Map(cards().map((card) => [card.dataset.key, card.matches(".changed") ? "" : card.dataset.shown]));
  const focused = current()?.dataset.key;
  const place = [...before.keys()].indexOf(settled);
  const editing = cards().filter((card) => card.dataset.shown && $(".editor:not([hidden])", card));
  const drafts = new Map(editing.map((card) => [card.dataset.key, $("textarea", card).value]));
  const orphans = all(".orphan");
  replace();
  $("main").prepend(...orphans);
  isBusy = false;
  for (const card of cards()) {
    const { key, shown } = card.dataset;
    card.classList.toggle("changed", key !== settled && before.has(key) && before.get(key) !== shown);
  }
  drafts.forEach(reopen);
  if (drafts.size) return;
  const next = cardOf(settled) ?? (place < 0 ? null : (cards()[place] ?? cards().at(-1)));
  if (!$("dialog[open]")) (next ?? cardOf(focused))?.focus({ preventScroll: !next });
}

function reopen(draft, key) {
  if (cardOf(key)) return edit(cardOf(key), draft);
  const lead = element("p", { className: "note warn" }, "That card was settled elsewhere. Here is what you had typed.");
  const box = element("textarea", { value: draft, rows: 4, ariaLabel: "What you had typed" });
  const close = element("button", { type: "button", onclick: () => close.parentNode.remove() }, "Discard");
  $("main").prepend(element("div", { className: "card editor orphan" }, lead, box, close));
}

function onKey(event) {
  const editor = event.target.closest("form.editor");
  if (editor && event.key === "Escape") editor.reset();
  if (editor && event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.requestSubmit();
  if (editor || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  const step = { j: 1, k: -1 }[event.key];
  const button = current() && all("[data-press]", current()).find((it) => it.dataset.press === event.key);
  if (step) cards()[Math.max(0, cards().indexOf(current()) + step)]?.focus();
  else if (event.key === "u" && !event.repeat) undo();
  else if (button && !event.repeat) press(button);
  else if (current() && event.key === "a") toast("This needs a choice. Press one of the keys on its buttons.");
  else return;
  event.preventDefault();
}

function press(button) {
  const card = button.closest(".card");
  const { action, choice } = button.dataset;
  if (card.matches(".changed")) {
    card.classList.remove("changed");
    toast("This changed while it was on screen. Read it again, then decide.");
  } else if (action === "edit") {
    edit(card);
  } else {
    send(card, { action, choice });
  }
}

function edit(card, text = $("textarea", card).value) {
  $(".editor", card).hidden = false;
  Object.assign($("textarea", card), { value: text }).focus();
}

async function send(card, decision) {
  if (isBusy) return;
  isBusy = true;
  const isDone = await decide({ ...decision, key: card.dataset.key, shown: card.dataset.shown });
  if (isDone) card.dataset.shown = "";
  isBusy = false;
}
