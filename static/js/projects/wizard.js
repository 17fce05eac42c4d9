// What the wizard gains from scripts: it saves as one types, and hears what becomes of the project.
// Every page works without them. Nothing here ever sets the value of a field.
(() => {
  const SETTLE_MS = 350;
  const GIVE_UP_MS = 10000;
  const LOOK_EVERY_MS = 3000;
  const NOT_SENT_WHILE_TYPING = ["config", "config_file", "quant_file", "index_file"];

  const byId = (id) => document.getElementById(id);
  const form = byId("question");
  if (!form) return;
  const morphing = import("./morph.js");
  const currentNews = () => document.querySelector("[data-news]")?.dataset.news ?? "";
  const { turn, told } = form.elements;
  let { stamp } = form.dataset;
  let lastNews = currentNews();
  let unsent = false;
  let busy = false;
  let leftAt = -Infinity;
  let timer;

  // Back to the page that started an estimate opens that estimate, where it would begin another.
  function resume() {
    const { firstPage } = form.dataset;
    if (firstPage) return sessionStorage.setItem("firstPage", firstPage);
    const started = history.state?.sent && sessionStorage.getItem("firstPage");
    if (started) location.replace(started);
    else sessionStorage.removeItem("firstPage");
  }
  addEventListener("pageshow", resume);

  // A link to a field inside a closed disclosure opens it.
  function reveal() {
    const target = location.hash && byId(decodeURIComponent(location.hash.slice(1)));
    const disclosure = target && target.closest("details:not([open])");
    if (!disclosure) return;
    disclosure.open = true;
    target.focus();
  }
  reveal();
  addEventListener("hashchange", reveal);

  function checkSize(input) {
    const [file] = input.files;
    const endBytes = Number(input.dataset.endBytes);
    // An index of weights may be too large to send, and only its two ends are read.
    if (file?.size > 2 * endBytes) {
      const chosen = new DataTransfer();
      chosen.items.add(new File([file.slice(0, endBytes), file.slice(-endBytes)], file.name));
      input.files = chosen.files;
    }
    const tooLarge = file?.size > Number(input.dataset.maxBytes);
    byId(`${input.id}_error`).textContent = tooLarge ? input.dataset.tooLarge : "";
    if (tooLarge) input.value = "";
  }

  // `turn` holds the number of the next save. The server drops one that arrives after a later one, so
  // Continue never has to wait.
  const nextTurn = () => (turn.value = Number(turn.value) + 1);
  nextTurn();
  addEventListener("pageshow", ({ persisted }) => persisted && nextTurn());

  function post(options) {
    const entries = [...new FormData(form)].filter(([name]) => !NOT_SENT_WHILE_TYPING.includes(name));
    nextTurn();
    unsent = false;
    const request = { method: "POST", body: new URLSearchParams(entries), headers: { "HX-Request": "true" } };
    return fetch(form.getAttribute("action"), { ...request, ...options });
  }

  async function save() {
    let problem = "";
    try {
      const response = await post({ signal: AbortSignal.timeout(GIVE_UP_MS) });
      const cause = response.headers.get("X-Failure");
      if (response.status === 404) problem = "Not saved: this link no longer opens the estimate.";
      else if (cause) problem = `Not saved yet. ${decodeURIComponent(cause)}. Trying again…`;
      else await draw(await response.json());
    } catch {
      problem = "Not saved yet. Trying again…";
    }
    if (problem) unsent = true;
    byId("not-saved").textContent = problem;
    return !problem;
  }

  async function draw(reply) {
    const { morph } = await morphing;
    const focused = document.activeElement;
    const wasInList = byId("matches")?.contains(focused);
    for (const [id, html] of Object.entries(reply.regions)) if (byId(id)) morph(byId(id), html, { style: "innerHTML" });
    if (wasInList && document.activeElement === document.body) {
      (byId(focused.id) ?? document.querySelector("#matches button") ?? form.elements.q).focus();
    }
    for (const [id, field] of Object.entries(reply.fields)) if (!NOT_SENT_WHILE_TYPING.includes(byId(id)?.name)) mark(id, field);
    told.value = reply.told ?? "";
    if (currentNews() !== lastNews) byId("estimate-news").textContent = lastNews = currentNews();
  }

  function mark(id, { error, help, placeholder }) {
    const [input, message, helpText] = ["", "_error", "_helptext"].map((ending) => byId(id + ending));
    if (message) message.textContent = error;
    if (helpText) helpText.textContent = help;
    if (!input?.matches("input, select") || !message) return;
    if (placeholder !== null) input.placeholder = placeholder;
    const described = new Set((input.getAttribute("aria-describedby") ?? "").split(" ")).add(message.id);
    input.setAttribute("aria-invalid", Boolean(error));
    input.setAttribute("aria-describedby", [...described].join(" ").trim());
  }

  // Whether anything in the project has changed, such as by a takeover. A save then brings the news.
  async function hasNews() {
    if (!form.dataset.follow || document.hidden) return false;
    const response = await fetch(`${form.dataset.follow}?seen=${stamp}`, { signal: AbortSignal.timeout(GIVE_UP_MS) });
    if (response.status !== 200) return false;
    stamp = await response.text();
    return true;
  }

  // The visitor may have stopped the next page from loading, so this one doesn't rest for good.
  const isLeaving = () => performance.now() - leftAt < GIVE_UP_MS;

  function after(ms) {
    clearTimeout(timer);
    timer = setTimeout(step, ms);
  }

  async function step() {
    if (busy) return;
    if (!unsent && !isLeaving() && (await hasNews().catch(() => false))) unsent = true;
    if (busy) return;
    busy = true;
    const worked = unsent && !isLeaving() && (await save());
    busy = false;
    after(unsent && worked ? SETTLE_MS : LOOK_EVERY_MS);
  }
  after(LOOK_EVERY_MS);

  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return checkSize(target);
    if (isLeaving()) nextTurn();
    leftAt = -Infinity;
    unsent = true;
    after(SETTLE_MS);
  });

  // If a later edit of the field can't be read, the server goes back to where this one ended.
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "text") return;
    const { name, value } = target;
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: `was:${name}`, value }));
  });

  form.addEventListener("submit", () => {
    leftAt = performance.now();
    unsent = false;
    history.replaceState({ sent: true }, "");
  });
  addEventListener("pageshow", () => (leftAt = -Infinity));
  addEventListener("pagehide", () => unsent && !isLeaving() && post({ keepalive: true }).catch(() => {}));
})();
