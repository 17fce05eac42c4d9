// Says whether the editor's page is saved and, if it isn't, where and why.
import { announce } from "./morph.js";

export const CONTROL = "[data-live] :is(input, select, textarea)[name]";
const $ = (id) => document.getElementById(id);

function failureWords({ failure, cause, unsaved }) {
  if (failure === 404) return "This scenario has been deleted. Copy anything that you need from this page.";
  const why = failure === 403 ? "You have been signed out" : cause || "The server isn’t answering";
  if (!unsaved) return `${why}. This page may be out of date.`;
  return `${why}. What you typed is kept here, and ${failure === 403 ? "is saved once you sign in" : "is being sent again"}.`;
}

function choice(label, resolve, name) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link-button" });
  button.append(label);
  Object.assign(button.dataset, { resolve, name });
  return button;
}

function link(label, href, target = "") {
  return Object.assign(document.createElement("a"), { textContent: label, href, target });
}

function conflictChoices(name, { conflict, isCommand }) {
  if (!conflict) return [];
  return [choice(isCommand ? "Do it anyway" : "Keep mine", "mine", name), choice(isCommand ? "Leave it" : "Use theirs", "theirs", name)];
}

// Redrawn only when it changes, so that its buttons keep the focus. Gives whether it did.
function say(place, message = "", offers = []) {
  const said = [message, ...offers.map((offer) => offer.outerHTML)].join();
  if ((place.dataset.said ?? "") === said) return false;
  place.dataset.said = said;
  place.replaceChildren(...(message ? [message] : []), ...offers.flatMap((offer) => [" ", offer]));
  return true;
}

// For what can't be seen beside a field: a failed request, or a refusal whose field is gone or folded away.
function alertWords(saver) {
  const { signIn, project } = $("editor").dataset;
  const ways = { 403: [link("Sign in, in a new tab", signIn, "_blank")], 404: [link("Open the project", project)] };
  if (saver.failure !== null) return [failureWords(saver), ways[saver.failure]];
  for (const [name, problem] of saver.refused) {
    const control = $(`id_${name}`);
    if (!control) return [problem.message, problem.conflict ? conflictChoices(name, problem) : [choice("Dismiss", "theirs", name)]];
    if (control.closest("details:not([open])")) {
      return [`${control.labels[0]?.textContent ?? control.ariaLabel}: ${problem.message}`, [link("Show it", `#${control.id}`)]];
    }
  }
  return [];
}

export function showState(saver) {
  for (const control of document.querySelectorAll(CONTROL)) {
    const problem = saver.refused.get(control.name);
    const place = $(`${control.id}_error`);
    if (problem) control.setAttribute("aria-invalid", "true");
    else control.removeAttribute("aria-invalid");
    if (place && say(place, problem?.message, conflictChoices(control.name, problem ?? {}))) announce(problem?.message);
  }
  const [message, offers] = alertWords(saver);
  say($("save-alert"), message, offers);
  $("save-alert").hidden = !message;
  if ($("save-state").dataset.state !== saver.state) $("save-state").textContent = $("save-state").dataset.state = saver.state;
  $("editor").classList.toggle("outdated", saver.failure !== null);
}

// Unfolds whatever hides a field, and puts the caret in it.
export function reveal(id) {
  const control = $(id);
  if (!control?.matches(`${CONTROL}, details`)) return;
  for (let folded; (folded = control.closest("details:not([open])")); ) folded.open = true;
  control.focus();
}
