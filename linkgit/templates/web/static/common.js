// Talking to the viewer, and to the person. Text only ever enters the page as text, or as HTML that the viewer rendered.

export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pageUrl = (path) => `/page/${path.split("/").map(encodeURIComponent).join("/")}`;
export const isTyping = (event) => event.target.matches("input, textarea, select");

// The token comes in the fragment, which is never sent. Storage is kept apart by port, where a cookie would not be.
export function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  localStorage.token = location.hash.slice("#token=".length);
  history.replaceState(null, "", location.pathname + location.search);
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export async function ask(route, parameters = {}) {
  return (await fetch(`/api/${route}?${new URLSearchParams(parameters)}`)).json();
}

export async function fetchPage(url) {
  return new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
}

let hiding;

// `buttons` maps labels to what they do.
export function toast(message, buttons = {}) {
  const box = $("#toast");
  const offered = Object.entries(buttons).map(([label, onclick]) => element("button", { onclick }, label));
  box.replaceChildren(element("span", {}, message), ...offered);
  box.hidden = false;
  clearTimeout(hiding);
  hiding = setTimeout(() => (box.hidden = true), 10000);
}

async function post(route, body = {}) {
  const headers = { "X-Link-Token": localStorage.token ?? "", "Content-Type": "application/json" };
  const sent = fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
  return sent.then((response) => response.json()).catch(() => ({ error: "The viewer did not answer. Is it running?" }));
}

const decided = []; // The keys of the cards, for undo to go back to.

// Returns whether it was done. A new claim that conflicts can replace the old one, or stand beside it.
export async function decide(decision) {
  const answer = await post("decide", decision);
  const rival = answer.created === false && answer.conflict_candidates?.[0];
  const again = (choice) => () => decide({ ...decision, choice });
  if (rival) toast(answer.error, { "Replace it": again(rival.name), "Keep both": again("both") });
  else toast(answer.error ?? answer.message, answer.error ? {} : { Undo: undo });
  if (rival) $("#toast button").focus();
  if (!answer.error) decided.push(decision.key);
  if (!answer.error || decision.action === "edit") document.dispatchEvent(new CustomEvent("decided", { detail: decision }));
  return !answer.error;
}

export async function undo() {
  const answer = await post("undo");
  toast(answer.error ?? answer.message);
  document.dispatchEvent(new CustomEvent("decided", { detail: { key: answer.error ? undefined : decided.pop() } }));
}
