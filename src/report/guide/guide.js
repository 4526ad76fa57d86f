// @ts-check
// Shows one view at a time, and of its items only the first that match. Print always has them all.
const PAGE = 200;
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const filter = /** @type {HTMLSelectElement} */ (byId("filter"));
const views = [...document.querySelectorAll("section")];
let view = views[0];
/** @type {{element: HTMLElement, text: string, kinds: string[]}[]} */
let items = [];
let [first, last] = [0, PAGE];

function refresh() {
  const words = search.value.toLowerCase().split(/\s+/);
  let matching = 0;
  for (const { element, text, kinds } of items) {
    const matches = (!filter.value || kinds.includes(filter.value)) && words.every((word) => text.includes(word));
    element.classList.toggle("away", !matches || matching < first || matching >= last);
    matching += Number(matches);
  }
  byId("more").hidden = matching <= last && first === 0;
  byId("count").textContent = items.length ? `${matching} of ${items.length}` : "";
}

/** @param {HTMLElement} next @param {HTMLElement | null} target */
function show(next, target) {
  view = next;
  items = [...view.querySelectorAll(".item")].map((item) => {
    const element = /** @type {HTMLElement} */ (item);
    return { element, text: (element.textContent ?? "").toLowerCase(), kinds: (element.dataset.kind ?? "").split(" ") };
  });
  const kinds = [...new Set(items.flatMap((item) => item.kinds))];
  filter.replaceChildren(new Option("Everything", ""), ...kinds.map((kind) => new Option(kind)));
  filter.hidden = !kinds.length;
  first = Math.max(0, items.findIndex((item) => item.element === target) - PAGE / 2);
  last = first + PAGE;
  refresh();
  for (const other of views) other.classList.toggle("away", other !== view);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("href") === `#${view.id}` ? "page" : null;
}

function follow() {
  const target = document.getElementById(location.hash.slice(1));
  const isItem = target?.classList.contains("item");
  if (isItem) search.value = "";
  show(target?.closest("section") ?? views[0], target);
  document.body.classList.add("ready");
  if (isItem) target?.focus();
  else scrollTo(0, 0);
}

function narrow() {
  if (view === views[0]) {
    history.pushState(null, "", "#gap");
    show(byId("gap"), null);
  }
  [first, last] = [0, PAGE];
  refresh();
}

search.addEventListener("input", narrow);
filter.addEventListener("change", narrow);
byId("more").addEventListener("click", () => {
  [first, last] = [0, last + PAGE];
  refresh();
});
for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    narrow();
    filter.value = link.getAttribute("data-filter") ?? "";
    refresh();
  });
}
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("beforeprint", () => byId("banner").setAttribute("open", ""));
addEventListener("hashchange", follow);
byId("tools").hidden = false;
follow();
