// Keeps a customer's page in step with the project: asks every second whether anything has changed.
(async () => {
  const ASK_EVERY_MS = 1000;
  const GIVE_UP_MS = 10000;
  const { morph, announce } = await import("./morph.js");
  const followed = () => document.getElementById("followed");
  const get = (address) => fetch(address, { signal: AbortSignal.timeout(GIVE_UP_MS) });
  const total = () => followed().querySelector("[data-announce]")?.textContent;
  const isBeingTyped = (element) => element.matches("input:focus, textarea:focus") && element.value !== element.defaultValue;

  // The section being read stays where it is, whatever grows or shrinks above it.
  function inPlace(redraw) {
    const top = (element) => element?.getBoundingClientRect().top;
    const read = [...followed().querySelectorAll("section[id]")].findLast((section) => top(section) < innerHeight / 3);
    const before = top(read);
    redraw();
    const now = read && document.getElementById(read.id);
    if (now) scrollBy(0, top(now) - before);
  }

  async function catchUp() {
    const { follow, stamp } = followed().dataset;
    const answer = await get(`${follow}?seen=${stamp}`);
    // The link was revoked: let the server say so.
    if (answer.status === 404) location.reload();
    if (answer.status !== 200) return;
    const page = await get(followed().dataset.page);
    if (!page.ok) return;
    const fresh = new DOMParser().parseFromString(await page.text(), "text/html").getElementById("followed");
    if (!fresh) return location.reload();
    // The page's own change has redrawn it meanwhile.
    if (followed().dataset.stamp !== stamp) return;
    const before = total();
    inPlace(() => morph(followed(), fresh, { keep: isBeingTyped }));
    if (total() !== before) announce(total());
  }

  if (!document.getElementById("announcements")) {
    const region = Object.assign(document.createElement("p"), { id: "announcements", className: "visually-hidden" });
    region.setAttribute("role", "status");
    document.body.append(region);
  }
  while (followed()) {
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
    // A dropped connection mends itself on a later round.
    if (!document.hidden) await catchUp().catch(() => {});
  }
})();
