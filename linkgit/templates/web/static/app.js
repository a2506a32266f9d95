import { keepingPlace, startCards } from "./cards.js";
import { $, ask, fetchPage, takeToken, toast } from "./common.js";
import { startPalette } from "./palette.js";

const view = document.body.dataset.view;
const watched = ["pages", "code", ...({ sources: ["raw"], receipts: ["usage"], digest: ["usage"] }[view] ?? [])];
let shown = JSON.parse(document.body.dataset.pulse);
let proposals;

takeToken();
addEventListener("hashchange", takeToken);
startPalette();
startCards();
const graph = view === "graph" ? await import("./graph.js") : null;
showChoices();
document.addEventListener("decided", (event) => refresh(event.detail.key));
listen();

// `settled` is the card that was just decided, if any. What the person is typing is never swept away.
async function refresh(settled) {
  const fresh = await fetchPage(location.href);
  $("#waiting").replaceWith($("#waiting", fresh));
  const typing = $("form.editor:not([hidden])") ?? $("main :is(input, select, textarea):focus");
  if (typing && !graph && !settled) return;
  shown = JSON.parse(fresh.body.dataset.pulse);
  if (graph) await graph.draw();
  else keepingPlace(() => $("main").replaceChildren(...$("main", fresh).childNodes), settled);
  showChoices();
}

async function listen() {
  try {
    const state = await ask("pulse");
    if (state.proposals > proposals && localStorage.notify && Notification.permission === "granted") {
      const notice = new Notification("A memory was proposed", { body: `${state.waiting} waiting for you`, tag: "proposal" });
      notice.onclick = () => (focus(), location.assign("/inbox"));
    }
    proposals = state.proposals;
    if (watched.some((part) => state.pulse[part] !== shown[part])) await refresh();
    $("#offline").hidden = true;
  } catch {
    $("#offline").hidden = false;
  }
  setTimeout(listen, document.hidden ? 5000 : 1000);
}

function showChoices() {
  $("[data-read-only]")?.toggleAttribute("hidden", Boolean(localStorage.token));
  $("[data-notify]")?.replaceChildren(localStorage.notify ? "Stop notifying me" : "Notify me of proposals");
}

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    toast("Copied.");
  } else if (target.matches("[data-notify]")) {
    if (localStorage.notify) delete localStorage.notify;
    else if ((await Notification.requestPermission()) === "granted") localStorage.notify = "yes";
    else toast("Your browser blocks notifications from this page.");
    showChoices();
  }
});

// By keyboard, each arrow key changes a list, so there the form waits for Enter.
let isPointing = false;
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (isPointing = kind === "pointerdown"));
document.addEventListener("change", ({ target }) => isPointing && target.closest("[data-instant]")?.requestSubmit());
