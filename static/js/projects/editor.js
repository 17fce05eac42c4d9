// The live editor's page: passes what is typed to the saver, and draws replies around what is being typed.
import { announce, morph } from "./morph.js";
import { Saver, get } from "./saver.js";

const CONTROL = "[data-live] :is(input, select, textarea)[name]";
const TYPED = "textarea, input:not([type=checkbox], [type=hidden])";
const UNFOLD_AFTER_MS = 350;
const FAILURES = {
  0: "The server isn’t answering. What you typed is kept here, and is being sent again.",
  403: "You have been signed out. Sign in again in another tab: what you typed is kept here, and will be saved.",
  404: "This scenario has been deleted. Copy anything that you need from this page.",
  413: "That is too much to send. Shorten what you pasted.",
};

const $ = (id) => document.getElementById(id);
const valueOf = (control) => (control.type === "checkbox" && !control.checked ? "" : control.value);
const editor = $("editor");
const saver = new Saver(editor.dataset.address, Number(editor.dataset.version), { onReply: draw, onChange: showState });

// The field with the caret is never redrawn. This has the version that each such field was left on.
const leftOn = new Map();
const usualHint = $("hint")?.textContent;
let focusNext = null;
let unfoldTimer;
let shownVersion = saver.seen;

function keep(element, fresh) {
  if (element.matches(".field-error, [data-folded] > div")) return true;
  if (element.matches("[data-own]")) return element.id === fresh.id;
  if (!element.matches(CONTROL) || element.name !== fresh.name) return false;
  const { name } = element;
  const inUse = saver.pending.has(name) || saver.refused.has(name) || (element === document.activeElement && element.matches(TYPED));
  if (!inUse) leftOn.delete(name);
  else if (!leftOn.has(name)) leftOn.set(name, saver.seen);
  return inUse;
}

function draw(reply) {
  for (const html of reply.regions) {
    const fresh = new DOMParser().parseFromString(html, "text/html").body.firstElementChild;
    morph($(fresh.id), fresh, { keep });
  }
  if (reply.version !== shownVersion) {
    shownVersion = reply.version;
    announce($("spoken").textContent);
    clearTimeout(unfoldTimer);
    unfoldTimer = setTimeout(() => document.querySelectorAll("[data-folded][open]").forEach(fill), UNFOLD_AFTER_MS);
  }
  const added = focusNext && $(focusNext);
  if (added) {
    (added.querySelector("input, select") ?? added).focus();
    focusNext = null;
  }
  showState();
}

async function fill(details) {
  const asked = (details.asked = Symbol());
  const response = await get(details.dataset.folded).catch(() => null);
  const html = response?.ok ? await response.text() : "<p>This couldn’t be loaded. Fold it and try again.</p>";
  if (!details.open || details.asked !== asked) return;
  const body = details.lastElementChild;
  morph(body, html, { style: "innerHTML", keep: (element, fresh) => element !== body && keep(element, fresh) });
}

function choice(label, action, name) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link-button" });
  button.append(label);
  Object.assign(button.dataset, { resolve: action, name });
  return button;
}

function showProblem(place, name, problem) {
  if ((place.dataset.message ?? "") === (problem?.message ?? "")) return;
  place.dataset.message = problem?.message ?? "";
  place.replaceChildren(...(problem ? [problem.message] : []));
  if (problem?.conflict) place.append(" ", choice("Keep mine", "mine", name), " ", choice("Use theirs", "theirs", name));
  announce(problem?.message);
}

function showState() {
  for (const control of document.querySelectorAll(CONTROL)) {
    const problem = saver.refused.get(control.name);
    const place = $(`${control.id}_error`);
    if (problem) control.setAttribute("aria-invalid", "true");
    else control.removeAttribute("aria-invalid");
    if (place) showProblem(place, control.name, problem);
  }
  const [name, homeless] = [...saver.refused].find(([name]) => !$(`id_${name}_error`)) ?? [];
  const failure = saver.failure === null ? "" : (FAILURES[saver.failure] ?? FAILURES[0]);
  const alert = $("save-alert");
  const message = failure || homeless?.message || "";
  if (alert.dataset.message !== message) {
    alert.dataset.message = message;
    alert.replaceChildren(message, ...(homeless && !failure ? [" ", choice("Dismiss", "theirs", name)] : []));
    alert.hidden = !message;
  }
  const state = failure || saver.refused.size ? "Not saved" : saver.pending.size ? "Saving…" : "Saved";
  $("save-state").textContent = $("save-state").dataset.state = state;
}

editor.addEventListener("input", ({ target }) => {
  if (target.matches(CONTROL)) saver.edit(target.name, valueOf(target), leftOn.get(target.name));
});

// Help is shown in one fixed place, so that no field moves when another takes the focus.
editor.addEventListener("focusin", ({ target }) => {
  if ($("hint") && target.matches(CONTROL)) $("hint").textContent = $(`${target.id}_helptext`)?.textContent ?? usualHint;
});

editor.addEventListener("focusout", ({ target }) => {
  if (leftOn.has(target.name)) saver.redraw();
});

editor.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-command], [name=adopt]")) {
    const item = button.name.replace(/^remove:/, "");
    for (const name of [...saver.pending.keys(), ...saver.refused.keys()]) if (name.startsWith(`${item}.`)) saver.drop(name);
    focusNext = button.dataset.command;
    saver.edit(button.name, button.value);
  } else if (button?.dataset.resolve) {
    const { name, resolve } = button.dataset;
    const control = $(`id_${name}`);
    if (resolve === "mine") saver.keepMine(name, valueOf(control));
    else saver.drop(name);
    // Focus goes to the field's surroundings: in the field itself it would stop the redraw.
    const around = control?.parentElement ?? editor;
    around.tabIndex = -1;
    around.focus({ preventScroll: true });
  }
});

editor.addEventListener("toggle", ({ target }) => {
  if (!target.dataset.folded) return;
  if (target.open) fill(target);
  else target.lastElementChild.replaceChildren();
}, true);

// Leaving waits for the last keystrokes to be saved.
document.addEventListener("click", async (event) => {
  const exit = event.target.closest("a[href]:not([href^='#']), form button:not([type=button])");
  if (!exit || !saver.pending.size || event.ctrlKey || event.metaKey || !event.isTrusted) return;
  event.preventDefault();
  event.stopPropagation();
  await saver.flush();
  exit.click();
}, true);

editor.addEventListener("submit", (event) => {
  if (saver.pending.size || saver.refused.size) {
    event.preventDefault();
    $("issue-progress").textContent = "Nothing was issued, because something on this page isn’t saved.";
  } else $("issue-progress").textContent = "Making the PDF. This takes a few seconds…";
});

addEventListener("beforeunload", (event) => {
  if (saver.pending.size || saver.refused.size) event.preventDefault();
});
// On Back, a browser refills the fields with what they held then, which may since have changed.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") saver.redraw();
});
addEventListener("online", () => saver.flush());
