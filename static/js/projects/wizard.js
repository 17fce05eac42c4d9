// What the wizard gains from scripts. Every page works without them.
(() => {
  const form = document.getElementById("question");
  if (!form) return;
  const news = document.getElementById("estimate-news");
  const notSaved = document.getElementById("not-saved");
  const currentNews = () => document.querySelector("[data-news]")?.dataset.news ?? "";
  let lastNews = currentNews();
  let saving = false;
  let leaving = false;
  let waitingButton = null;

  // Back to the page that started an estimate opens that estimate, where it would begin another.
  function resume() {
    const { firstPage } = form.dataset;
    if (firstPage) return sessionStorage.setItem("firstPage", firstPage);
    const started = history.state?.sent && sessionStorage.getItem("firstPage");
    if (started) location.replace(started);
    else sessionStorage.removeItem("firstPage");
  }
  addEventListener("pageshow", resume);
  form.addEventListener("submit", () => history.replaceState({ sent: true }, ""));

  // A link to a field inside a closed disclosure opens it.
  const reveal = () => {
    const target = location.hash && document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const disclosure = target && target.closest("details:not([open])");
    if (!disclosure) return;
    disclosure.open = true;
    target.focus();
  };
  reveal();
  addEventListener("hashchange", reveal);

  form.addEventListener("input", ({ target }) => {
    const served = target.closest("[data-presets]");
    if (served && target.name.endsWith(".preset")) fillPreset(served, target.value);
    if (target.type === "file") checkSize(target);
  });

  function fillPreset(served, preset) {
    for (const [name, value] of Object.entries(JSON.parse(served.dataset.presets)[preset])) {
      form.elements[name].value = value;
      form.elements[name].placeholder = value || "No limit";
    }
    served.querySelector("[data-filled-for]").value = preset;
  }

  function checkSize(input) {
    const tooLarge = input.files[0]?.size > Number(input.dataset.maxBytes);
    document.getElementById(`${input.id}_error`).textContent = tooLarge ? input.dataset.tooLarge : "";
    if (tooLarge) input.value = "";
  }

  // A save made while typing must never land after the page itself has been sent.
  form.addEventListener("submit", (event) => {
    if (saving || leaving) event.preventDefault();
    if (saving) waitingButton = event.submitter;
    else leaving = true;
    // The visitor may have stopped the page from loading.
    setTimeout(() => (leaving = false), 5000);
  });
  addEventListener("pageshow", () => (leaving = false));

  form.addEventListener("htmx:beforeRequest", (event) => {
    if (leaving) event.preventDefault();
    else saving = true;
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    saving = false;
    notSaved.textContent = detail.successful ? "" : "Not updated. Your answers are sent when you continue.";
    for (const input of form.querySelectorAll(".field :is(input[type=text], select)")) markValidity(input);
    if (currentNews() !== lastNews) news.textContent = lastNews = currentNews();
    if (!waitingButton) return;
    // A search result may have been redrawn since it was pressed.
    const button = Object.assign(document.createElement("button"), { name: "action", hidden: true });
    button.value = waitingButton.value;
    waitingButton = null;
    form.append(button);
    form.requestSubmit(button);
  });

  function markValidity(input) {
    const error = document.getElementById(`${input.id}_error`);
    const described = new Set((input.getAttribute("aria-describedby") ?? "").split(" ")).add(error.id);
    input.setAttribute("aria-invalid", Boolean(error.textContent));
    input.setAttribute("aria-describedby", [...described].join(" ").trim());
  }
})();
