// The stock inline table leaves its first heading empty, and hides help text in tooltips.
document.addEventListener("DOMContentLoaded", () => {
  const element = (tag, className, textContent) =>
    Object.assign(document.createElement(tag), { className, textContent });

  for (const heading of document.querySelectorAll(".tabular th.original")) {
    heading.append(element("span", "visually-hidden", "Saved as"));
  }
  for (const tooltip of document.querySelectorAll(".tabular .help-tooltip")) {
    const help = element("p", "help", `${tooltip.parentElement.textContent.trim()}: ${tooltip.title}`);
    tooltip.closest("table").before(help);
    tooltip.remove();
  }
});
