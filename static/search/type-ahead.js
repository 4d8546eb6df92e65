// Makes each input of class usagov-search-autocomplete an ARIA combobox with suggestions.
// It runs on our results page and on agencies' own, so it leaves no global names.
(() => {
  const MIN_CHARACTERS = 2;
  const PAUSE_MS = 120;

  const script = document.currentScript;
  const config = window.usasearch_config || {}; // how Search.gov's snippet names the site
  const handle = script.dataset.site || config.siteHandle;

  function create(tag, attributes) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  async function suggestionsFor(text) {
    const url = new URL("/sayt", script.src);
    url.search = new URLSearchParams({ name: handle, q: text, extras: true });
    try {
      const reply = await fetch(url, { credentials: "omit" });
      return reply.ok ? await reply.json() : [];
    } catch {
      return []; // the box still works without them
    }
  }

  function attach(input, number) {
    const label = input.labels[0]?.textContent || input.ariaLabel || input.placeholder || input.name;
    const list = create("div", {
      id: `searchgov-suggestions-${number}`,
      class: "searchgov-suggestions",
      role: "listbox",
      "aria-label": label.trim(),
    });
    let items = [];
    let active = -1;
    let timer;
    let asked = 0; // so that a slow reply cannot replace a later one, or reopen the list

    function place() {
      if (list.hidden) return;
      // Measured from where it lands, since a transformed ancestor moves a fixed element.
      const box = input.getBoundingClientRect();
      Object.assign(list.style, { left: 0, top: 0, width: `${Math.max(box.width, 220)}px` });
      const { left, top } = list.getBoundingClientRect();
      Object.assign(list.style, { left: `${box.left - left}px`, top: `${box.bottom - top}px` });
    }

    function highlight(index) {
      active = index;
      [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
      if (index < 0) input.removeAttribute("aria-activedescendant");
      else input.setAttribute("aria-activedescendant", list.children[index].id);
    }

    function optionFor(item, index) {
      const option = create("div", { id: `${list.id}-${index}`, role: "option" });
      option.textContent = item.label;
      option.classList.toggle("searchgov-page", Boolean(item.data));
      option.addEventListener("click", () => choose(item));
      return option;
    }

    function show(found) {
      items = found;
      list.replaceChildren(...items.map(optionFor));
      list.hidden = !items.length;
      input.setAttribute("aria-expanded", !list.hidden);
      highlight(-1);
      place();
    }

    function close() {
      clearTimeout(timer);
      asked++;
      show([]);
    }

    async function ask() {
      const text = input.value.trim();
      const turn = ++asked;
      const found = text.length < MIN_CHARACTERS ? [] : await suggestionsFor(text);
      if (turn === asked) show(found);
    }

    function choose(item) {
      close();
      if (item.data) return location.assign(item.data);
      input.value = item.label;
      if (config.autoSubmitOnSelect !== false) input.form?.requestSubmit();
    }

    function onKey(event) {
      if (event.isComposing) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const places = items.length + 1; // the text box is one of them
      if (step && list.hidden) ask();
      else if (step) highlight(((active + 1 + step + places) % places) - 1);
      else if (event.key === "Enter" && active >= 0) choose(items[active]);
      else if (event.key === "Escape" && !list.hidden) close();
      else return;
      event.preventDefault();
    }

    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);
    input.setAttribute("autocomplete", "off");
    input.addEventListener("keydown", onKey);
    input.addEventListener("blur", close);
    input.addEventListener("input", () => {
      highlight(-1);
      clearTimeout(timer);
      timer = setTimeout(ask, PAUSE_MS);
    });
    list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
    addEventListener("resize", place);
    addEventListener("scroll", place, true);
    (input.form || input.parentNode).append(list);
    close();
  }

  function start() {
    const href = new URL("/static/search/type-ahead.css", script.src);
    document.head.append(create("link", { rel: "stylesheet", href }));
    // An input that already controls a list was set up by another copy of this script.
    const first = document.querySelectorAll(".searchgov-suggestions").length;
    document
      .querySelectorAll("input.usagov-search-autocomplete:not([aria-controls])")
      .forEach((input, index) => attach(input, first + index));
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
