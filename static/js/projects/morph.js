import { Idiomorph } from "../../vendor/idiomorph.min.js";

// Brings an element up to date in place, so that focus, scrolling and unfolded sections stay as they are.
// Nothing is touched inside an element for which `keep(old, fresh)` is true.
export function morph(element, fresh, { keep = () => false, style = "outerHTML" } = {}) {
  Idiomorph.morph(element, fresh, {
    morphStyle: style,
    callbacks: {
      beforeNodeMorphed: (old, next) => !(old instanceof Element && keep(old, next)),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
}

// Reads a change out to screen readers.
export function announce(text) {
  const region = document.getElementById("announcements");
  if (region && text && region.textContent !== text) region.textContent = text;
}
