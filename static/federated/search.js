// Shows a Search Site's results, with Source and Type filters, inside any page:
//
//   <script src="https://HOST/static/federated/search.js"
//           data-affiliate="HANDLE" data-access-key="ACCESS_KEY"></script>
//
// The search is kept in the page's address, so that Back and shared links work.
(() => {
  "use strict";

  const script = document.currentScript;
  const { affiliate, accessKey, target } = script.dataset;
  const FILTERS = ["source", "type"];
  const PAGE_SIZE = 10;
  const WORDING = {
    en: {
      search: "Search",
      source: "Source",
      type: "Type",
      recommended: "Recommended",
      more: "More results",
      failed: "Search is unavailable. Please try again.",
      found: (total, query) => `${total} result${total === 1 ? "" : "s"} for “${query}”`,
    },
    es: {
      search: "Buscar",
      source: "Fuente",
      type: "Tipo",
      recommended: "Recomendado",
      more: "Más resultados",
      failed: "La búsqueda no está disponible. Inténtelo de nuevo.",
      found: (total, query) => `${total} resultado${total === 1 ? "" : "s"} para “${query}”`,
    },
  };
  const words = WORDING[document.documentElement.lang.slice(0, 2).toLowerCase()] ?? WORDING.en;

  // Strings become text nodes, so nothing that a result holds is ever read as markup.
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  const input = make("input", { type: "search", name: "query", maxLength: 255 });
  const filters = make("div", { className: "searchgov-filters" });
  const status = make("p", { className: "searchgov-status" });
  const list = make("ol", { className: "searchgov-results" });
  const more = make("button", { type: "button", hidden: true }, words.more);
  const form = make(
    "form",
    {},
    make("label", {}, `${words.search} `, input),
    " ",
    make("button", {}, words.search),
    filters,
  );
  form.setAttribute("role", "search");
  status.setAttribute("role", "status");

  let pending;

  const asked = () => new URLSearchParams(location.search);

  function api(path, parameters) {
    const url = new URL(`../../api/v2/${path}`, script.src);
    url.search = new URLSearchParams({ affiliate, access_key: accessKey, ...parameters });
    return url;
  }

  async function results(parameters, signal, ignoredFilter) {
    const url = api("search/i14y", { ...parameters, include_facets: true });
    for (const [name, value] of asked()) {
      if (FILTERS.includes(name) && name !== ignoredFilter) url.searchParams.append(name, value);
    }
    const reply = await (await fetch(url, { signal })).json();
    if (reply.errors) throw new Error(reply.errors.join("; "));
    return reply;
  }

  function highlighted(text) {
    return text.split(/[\ue000\ue001]/).map((part, at) => (at % 2 ? make("b", {}, part) : part));
  }

  function item(result, labels, click) {
    const link = make("a", { href: result.url }, ...highlighted(result.title));
    link.onclick = () => navigator.sendBeacon(api("click", { url: result.url, ...click }));
    return make(
      "li",
      {},
      link,
      make("div", {}, make("small", {}, labels.filter(Boolean).join(" · "))),
      make("p", {}, ...highlighted(result.snippet ?? result.description)),
    );
  }

  function choices(name, { web: { aggregations } }) {
    const buckets = aggregations?.find((one) => one[name])?.[name] ?? [];
    const counts = new Map(buckets.map((bucket) => [bucket.agg_key, bucket.doc_count]));
    const chosen = asked().getAll(name);
    // A chosen value stays when it has no results, or it could never be cleared.
    const boxes = [...new Set([...counts.keys(), ...chosen])].map((value) => {
      const box = make("input", { type: "checkbox", name, value, checked: chosen.includes(value) });
      return make("div", {}, make("label", {}, box, ` ${value} (${counts.get(value) ?? 0})`));
    });
    return boxes.length ? make("fieldset", {}, make("legend", {}, words[name]), ...boxes) : "";
  }

  function showFilters(counted) {
    const { name, value } = filters.contains(document.activeElement) ? document.activeElement : {};
    filters.replaceChildren(...FILTERS.map((filter, at) => choices(filter, counted[at])));
    const boxes = [...filters.querySelectorAll("input")];
    boxes.find((box) => box.name === name && box.value === value)?.focus();
  }

  function show({ query, web, text_best_bets: bets }, offset) {
    const items = web.results.map((result, at) =>
      item(result, [result.source, result.type], {
        query,
        position: offset + at + 1,
        module_code: "I14Y",
      }),
    );
    if (offset) {
      list.append(...items);
      items[0]?.querySelector("a").focus();
    } else {
      const recommended = bets.map((bet, at) =>
        item(bet, [words.recommended], { query, position: at + 1, module_code: "BOOS" }),
      );
      list.replaceChildren(...recommended, ...items);
    }
    status.textContent = words.found(web.total, web.spelling_correction ?? query);
    more.hidden = web.next_offset === null;
    more.onclick = () => search(web.next_offset);
  }

  function clear(message) {
    list.replaceChildren();
    more.hidden = true;
    status.textContent = message;
  }

  async function search(offset = 0) {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const query = (input.value = asked().get("query") ?? "").trim();
    if (!query) {
      filters.replaceChildren();
      return clear("");
    }
    try {
      const reply = await results({ query, offset, limit: PAGE_SIZE }, signal);
      if (reply.route_to) return location.replace(reply.route_to);
      show(reply, offset);
      if (offset) return;
      // Each filter is counted as if it were off, so that its other values stay on offer.
      // With an offset, the request is not logged as another search.
      const counted = (name) =>
        asked().has(name) ? results({ query, offset: 1, limit: 1 }, signal, name) : reply;
      showFilters(await Promise.all(FILTERS.map(counted)));
    } catch (error) {
      if (signal.aborted) return;
      console.error("searchgov:", error);
      clear(words.failed);
    }
  }

  function submit(event) {
    event.preventDefault();
    const url = new URL(location);
    for (const name of ["query", ...FILTERS]) url.searchParams.delete(name);
    for (const [name, value] of new FormData(form)) url.searchParams.append(name, value);
    history.pushState(null, "", url);
    search();
  }

  function start() {
    const root = make("div", { className: "searchgov" }, form, status, list, more);
    if (target) document.querySelector(target).replaceChildren(root);
    else script.after(root);
    form.onsubmit = filters.onchange = submit;
    addEventListener("popstate", () => search());
    search();
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
