// Conveniences for the Admin Center. Every screen also works without them.
"use strict";

const POLL_MILLISECONDS = 2000;

function addCopyButton(snippet) {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "button copy",
    textContent: "Copy",
    ariaLive: "polite",
  });
  button.addEventListener("click", async () => {
    snippet.select();
    try {
      await navigator.clipboard.writeText(snippet.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: now copy it with your keyboard";
    }
  });
  snippet.after(button);
}

async function followProgress(panel) {
  const reply = await fetch(panel.dataset.progress).catch(() => null);
  if (reply?.status === 204 || reply?.redirected) return location.reload();
  if (reply?.ok) panel.innerHTML = await reply.text();
  setTimeout(followProgress, POLL_MILLISECONDS, panel);
}

document.querySelectorAll("textarea.snippet[readonly]").forEach(addCopyButton);
document.querySelectorAll("[data-progress]").forEach(followProgress);

// The stock search box is labelled only by a picture.
document.getElementById("searchbar")?.setAttribute("aria-label", "Search this list");
