// Sends a changed answer, or its undo, without leaving the page. Without this, the same forms simply submit.
import { announce, morph } from "./morph.js";

const $ = (id) => document.getElementById(id);
let queue = Promise.resolve();

async function send(id) {
  const form = $(id);
  if (!form) return;
  const sent = new FormData(form);
  const reply = await fetch(form.action, { method: "POST", body: sent }).catch(() => null);
  const page = reply && new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page?.getElementById("followed");
  // The server can best say what went wrong.
  if (!fresh) return form.submit();
  const said = page.querySelector("main > .notice");
  const top = $("answers").getBoundingClientRect().top;
  const typedSince = (element) => sent.has(element.name) && element.value !== sent.get(element.name);
  morph($("followed"), fresh, { keep: (element) => element.matches(".movers :is(input, select)") && typedSince(element) });
  if (said) $("running-total")?.append(said);
  if ($("answers")) scrollBy(0, $("answers").getBoundingClientRect().top - top);
  if (reply.ok) history.replaceState(null, "", reply.url);
  announce(said?.textContent || $("followed").querySelector(".field-error:not(:empty), [data-announce]").textContent);
}

// One at a time, so that each carries the version that the last one made.
const enqueue = (id) => (queue = queue.then(() => send(id)));

document.addEventListener("change", ({ target }) => target.form?.id === "answers-form" && enqueue("answers-form"));
document.addEventListener("submit", (event) => {
  if (!event.target.closest("#answers")) return;
  event.preventDefault();
  // Enter also fires "change", which has sent the answers already.
  if (event.target.id === "undo-form") enqueue("undo-form");
});
