// The live editor's page: passes what is typed to the saver, and draws replies around what is being typed.
import { announce, morph } from "./morph.js";
import { CONTROL, reveal, showState } from "./problems.js";
import { Saver, ask } from "./saver.js";

const LINE = "input:not([type=checkbox], [type=hidden])";
const UNFOLD_AFTER_MS = 350;
const PAUSE_MS = 3000;

const $ = (id) => document.getElementById(id);
const valueOf = (control) => (control.type === "checkbox" && !control.checked ? "" : control.value);
const editor = $("editor");
const saver = new Saver(editor.dataset, { onReply: draw, onChange: () => showState(saver) });

// name -> { was, at }: a field's text before the value now being typed was begun, and the last keystroke's time.
const typing = new Map();
const usualHint = $("hint")?.textContent;
// The field that has been typed in since it took the caret, and whether a redraw has passed it over.
let typedIn = null;
let passedOver = false;
let focusNext = null;
let unfoldTimer;
let itemsAdded = 0;
let colleaguesChanges = 0;

// A field keeps its text while that is unsaved. Until the caret leaves, it also keeps the way that it was
// typed ("$90 million"), unless somebody else changes it.
function keep(element, fresh, theirs) {
  if (element.matches(".field-error, [data-folded] > div")) return true;
  if (element.matches("[data-own]")) return element.id === fresh.id;
  if (!element.matches(CONTROL) || element.name !== fresh.name) return false;
  const { name } = element;
  if (saver.holds(name) || (name === typedIn && !theirs.includes(name))) {
    if (element.matches(LINE)) element.placeholder = fresh.placeholder;
    passedOver ||= name === typedIn;
    return true;
  }
  if (name === typedIn) typedIn = null;
  typing.delete(name);
  return false;
}

function draw(reply) {
  for (const html of reply.regions) {
    const fresh = new DOMParser().parseFromString(html, "text/html").body.firstElementChild;
    morph($(fresh.id), fresh, { keep: (old, next) => keep(old, next, reply.theirs) });
  }
  hideCostsIfFolded();
  colleaguesChanges += reply.theirs.length;
  if (reply.version !== saver.seen) {
    announce($("spoken").textContent);
    clearTimeout(unfoldTimer);
    unfoldTimer = setTimeout(fillUnfolded, UNFOLD_AFTER_MS);
  }
  const added = focusNext && $(focusNext);
  if (added) {
    (added.querySelector("input, select, textarea") ?? added).focus();
    focusNext = null;
  }
}

async function fill(details) {
  const asked = (details.asked = Symbol());
  const html = await ask(details.dataset.folded).then((response) => response.ok && response.text()).catch(() => null);
  if (!details.open || details.asked !== asked) return;
  morph(details.lastElementChild, html || "<p>This couldn’t be loaded. Fold it and try again.</p>", { style: "innerHTML" });
}

function fillUnfolded() {
  document.querySelectorAll("[data-folded][open]").forEach(fill);
}

function hideCostsIfFolded() {
  if ($("margin")?.open === false) $("margin").lastElementChild.replaceChildren();
}

// "12,5x" is saved as 1 and 12 on its way to being refused. The server then puts back what the field held.
editor.addEventListener("beforeinput", ({ target, inputType, timeStamp }) => {
  if (!target.matches(CONTROL) || !target.matches(LINE)) return;
  const earlier = typing.get(target.name);
  const addsOrMends = target.selectionStart === target.selectionEnd && (inputType.startsWith("insert") || timeStamp - earlier?.at < PAUSE_MS);
  const goesOn = earlier && (saver.holds(target.name) || addsOrMends);
  typing.set(target.name, { was: goesOn ? earlier.was : target.value, at: timeStamp });
});

editor.addEventListener("input", ({ target }) => {
  if (!target.matches(CONTROL)) return;
  // They have moved on since pressing a button, whose reply mustn't take the caret away.
  focusNext = null;
  typedIn = target.matches(`textarea, ${LINE}`) ? target.name : null;
  saver.edit(target.name, valueOf(target), typing.get(target.name)?.was);
});

// Help is shown in one fixed place, so that no field moves when another takes the focus.
editor.addEventListener("focusin", ({ target }) => {
  if (!saver.refused.has(target.name)) typing.delete(target.name);
  if ($("hint") && target.matches(CONTROL)) $("hint").textContent = $(`${target.id}_helptext`)?.textContent ?? usualHint;
});

editor.addEventListener("focusout", () => {
  if (passedOver) saver.redraw();
  typedIn = null;
  passedOver = false;
});

function command(button) {
  // Until the page is redrawn, its buttons offer the same id for every new item.
  const place = button.name.startsWith("add:") ? String(++itemsAdded).padStart(4, "0") : "";
  focusNext = button.dataset.command && button.dataset.command + place;
  saver.command(button.name + place, button.value);
}

function settle({ name, resolve }) {
  if (resolve === "mine") saver.keepMine(name);
  else saver.drop(name);
  // The button is about to go.
  ($(`id_${name}`) ?? $("results")).focus({ preventScroll: true });
}

editor.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  // It may change the field that was typed in, and assistive software presses it without moving the caret.
  if (button) typedIn = null;
  if (button?.matches("[data-command], [name=adopt]") && clicks < 2) command(button);
  else if (button?.dataset.resolve) settle(button.dataset);
  else if (target.matches("a[href^='#id_']")) reveal(target.getAttribute("href").slice(1));
});
reveal(decodeURIComponent(location.hash.slice(1)));

editor.addEventListener("toggle", ({ target }) => {
  if (target.id === "margin") {
    saver.query = target.open ? { margin: "" } : {};
    if (target.open) saver.redraw();
    hideCostsIfFolded();
  } else if (target.dataset.folded) {
    if (target.open) fill(target);
    else target.lastElementChild.replaceChildren();
  }
  showState(saver);
}, true);

// Leaving waits for the last keystrokes to be saved. Their reply may bring news, which Issue mustn't freeze unseen.
document.addEventListener("click", async (event) => {
  const exit = event.target.closest("a[href]:not([href^='#'], [target]), form button:not([type=button])");
  if (!exit || saver.settled || event.ctrlKey || event.metaKey || !event.isTrusted) return;
  event.preventDefault();
  event.stopPropagation();
  const shown = () => [colleaguesChanges, ...[...document.querySelectorAll("[data-printed]")].map((part) => part.textContent)].join();
  const before = shown();
  await saver.flush();
  if (exit.id === "issue" && shown() !== before) $("issue-progress").textContent = "Nothing was issued, because the draft has just changed. Check it again.";
  else exit.click();
}, true);

editor.addEventListener("submit", (event) => {
  if (saver.state === "Saved") $("issue-progress").textContent = "Making the PDF. This takes a few seconds…";
  else {
    event.preventDefault();
    $("issue-progress").textContent = `Nothing was issued, because ${saver.unsaved ? "something on this page isn’t saved" : "this page may be out of date"}.`;
  }
});

addEventListener("beforeunload", (event) => {
  if (saver.unsaved) event.preventDefault();
});
// On Back, a browser refills the fields with what they held then, which may since have changed.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") saver.redraw();
});
addEventListener("online", () => saver.flush());
document.addEventListener("visibilitychange", () => saver.flush());

fillUnfolded();
