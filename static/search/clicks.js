// Reports which result was chosen. The link itself goes straight to the page.
function reportClick(event) {
  const link = event.target.closest("[data-module] a[href]");
  if (!link || event.button > 1) return;
  const list = link.closest("[data-module]");
  const { affiliate, query } = list.closest("[data-query]").dataset;
  const position = list.start + [...list.children].indexOf(link.closest(".result"));
  const url = link.getAttribute("href");
  const click = { affiliate, query, url, position, module_code: list.dataset.module };
  navigator.sendBeacon("/clicked", new URLSearchParams(click));
}

document.addEventListener("click", reportClick);
document.addEventListener("auxclick", reportClick);
