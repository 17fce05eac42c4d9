// Says that a PDF is being made, when that takes long enough to notice. Without scripts the link just works.
(() => {
  const NOTICE_AFTER_MS = 400;
  const SHOWN_FOR_MS = 12000;
  const status = document.getElementById("download-status");
  let working = false;
  let timer;

  function say(text, { lasting = false } = {}) {
    clearTimeout(timer);
    status.textContent = text;
    status.toggleAttribute("data-working", lasting);
    if (!lasting) timer = setTimeout(() => (status.textContent = ""), SHOWN_FOR_MS);
  }

  function fileName(response) {
    const disposition = response.headers.get("Content-Disposition") ?? "";
    const encoded = disposition.match(/filename\*=utf-8''([^;]+)/i);
    return encoded ? decodeURIComponent(encoded[1]) : (disposition.match(/filename="([^"]+)"/)?.[1] ?? "estimate.pdf");
  }

  // A refusal comes as a page, whose first paragraphs give the cause.
  async function refusal(response) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const cause = [page.querySelector("main h1"), page.querySelector("main h1 + p")];
    return cause.filter(Boolean).map((part) => part.textContent.trim()).join(". ") || "The PDF could not be made. Try again.";
  }

  async function download(address) {
    const response = await fetch(address);
    if (!response.ok) return say(await refusal(response));
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: fileName(response) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    say(`Your PDF has been downloaded. ${decodeURIComponent(response.headers.get("X-Pdf-Warning") ?? "")}`);
  }

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("[data-slow-download]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (working) return;
    working = true;
    clearTimeout(timer);
    timer = setTimeout(() => say("Preparing your PDF. This takes a few seconds.", { lasting: true }), NOTICE_AFTER_MS);
    await download(link.href).catch(() => say("The PDF didn’t arrive. Check your connection and try again."));
    working = false;
  });
})();
