// Runs the API page's examples against this site.
async function run(example) {
  const status = example.querySelector("[role=status]");
  const reply = example.querySelector(".reply");
  status.textContent = "Running…";
  try {
    const response = await fetch(example.dataset.example, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: example.querySelector("[data-request]").textContent,
    });
    reply.hidden = response.headers.get("Content-Type") === "application/pdf";
    if (reply.hidden) {
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: "estimate.pdf" }).click();
    } else {
      reply.textContent = JSON.stringify(await response.json(), null, 2);
    }
    status.textContent = `Answered with status ${response.status}`;
  } catch {
    status.textContent = "The site didn't answer. Try again.";
  }
}

for (const example of document.querySelectorAll("[data-example]")) {
  example.querySelector("[data-run]").addEventListener("click", () => run(example));
}
