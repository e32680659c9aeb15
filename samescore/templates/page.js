// The page's parts, drawn from the view. Only one page of utterances is ever drawn.

const PAGE_SIZE = 25;
const ERROR_TITLES = { substitution: "Substituted", deletion: "Deleted", insertion: "Inserted" };
const NO_FILTER = { speaker: -1, said: "", heard: "" };

const byId = (id) => document.getElementById(id);
const loaded = [];
let systems = []; // The chosen one, then any that is shown beside it.
let finders = [];
let listed = [];
let typing = false; // A search is one step in the history, however many keys it took.

// The mark keeps the arrow's direction between right-to-left words.
const errorText = (said, heard) => [said, heard].filter(Boolean).map(shownWord).join("\u200e → ");

function drawSpeakers(system) {
  byId("speakers").hidden = byId("speakers-link").hidden = !system.speakers.length;
  const rows = system.speakers.map((row, number) => {
    const [, , words, substitutions, deletions, insertions] = row;
    return [...row, words ? (substitutions + deletions + insertions) / words : -Infinity, number];
  });
  const worst = rows.reduce((most, row) => Math.max(most, row[6]), 0);
  const cells = ([name, ...figures]) => {
    const [rate, speaker] = figures.splice(-2);
    const gauge = element("span", "gauge");
    gauge.style.setProperty("--share", `${Math.max(0, (100 * rate) / worst || 0)}%`);
    const button = link(() => narrow({ speaker }), name);
    return [button, ...figures.map(grouped), element("span", "", percent(rate), gauge)];
  };
  drawTable(byId("speaker-table"), data.speakerHeader, rows, cells, 6);
}

function drawConfusions(system) {
  for (const [kind, title] of Object.entries(ERROR_TITLES)) {
    const rows = system.confusions[kind].map(([said, heard, times]) => [
      errorText(said, heard),
      times,
      { said: said ?? "", heard: heard ?? "" },
    ]);
    const cells = ([text, times, error]) => [link(() => narrow(error), text), grouped(times)];
    drawTable(byId(kind), [title, "Times"], rows, cells, 1);
  }
}

function drawSystem() {
  const [system] = systems;
  const parts = (selector) => document.querySelectorAll(selector);
  parts(".system-summary").forEach((part, at) => (part.hidden = at !== view.system));
  parts("#ranking tbody tr").forEach((row, at) => row.classList.toggle("chosen", at === view.system));
  byId("rate").textContent = system.rate;
  document.title = `${system.rate}: ${system.name}`;
  for (const part of parts(".system-name")) part.textContent = system.name;
  drawSpeakers(system);
  drawConfusions(system);
}

function filterLabel() {
  if (view.speaker >= 0) return `Speaker ${systems[0].speakers[view.speaker][0]}`;
  const kind = view.said ? (view.heard ? "substitution" : "deletion") : "insertion";
  return view.said || view.heard ? `${ERROR_TITLES[kind]} ${errorText(view.said, view.heard)}` : "";
}

function drawControls() {
  const other = systems[1];
  for (const id of ["system", "other", "order"]) byId(id).value = view[id];
  if (byId("search").value !== view.search) byId("search").value = view.search;
  for (const id of ["whole", "wrong", "differ"]) byId(id).checked = view[id];
  for (const part of document.querySelectorAll(".with-other")) part.hidden = !other;
  for (const option of byId("other").options) option.hidden = Number(option.value) === view.system;
  byId("other-name").textContent = other?.name ?? "";
  byId("alone").hidden = Boolean(other);
  byId("filter").hidden = !filterLabel();
  byId("filter").textContent = `${filterLabel()} ✕`;
}

function list() {
  const [system, other] = systems;
  const query = view.search.trim().normalize();
  const error = (view.said || view.heard) && system.confusionFinder(view.said, view.heard);
  const phrases = query ? systems.map((each) => each.phraseFinder(query, view.whole)) : [];
  const sought = searchable(query);
  const named = (name) => (view.whole ? name === sought : name.includes(sought));
  const found = (n) =>
    named(searchableIds[n]) ||
    named(searchable(system.speaker(n))) ||
    phrases.some((phrase) => phrase(n, 1).length);
  finders = systems.map((each, row) => [!row && error, phrases[row]].filter(Boolean));
  listed = system.sorted(view.order, other).filter(
    (n) =>
      (view.speaker < 0 || system.speakerOf[n] === view.speaker) &&
      (!view.wrong || system.errors(n) || other?.errors(n)) &&
      (!view.differ || !other || system.differs(other, n)) &&
      (!error || error(n, 1).length) &&
      (!query || found(n)),
  );
}

function drawPage() {
  const pages = Math.max(1, Math.ceil(listed.length / PAGE_SIZE));
  const page = (view.page = Math.min(Math.max(0, view.page), pages - 1));
  const shown = listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  byId("utterances").replaceChildren(...shown.map((n) => drawUtterance(systems, finders, n)));
  byId("found").textContent =
    `${grouped(listed.length)} of ${counted(data.ids.length, "utterance")}` +
    (pages > 1 ? `, page ${grouped(page + 1)}` : "");
  byId("pages").hidden = pages === 1;
  byId("page").value = page + 1;
  byId("page").max = pages;
  byId("page-count").textContent = grouped(pages);
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
}

// An address may have been edited, or made for another page.
function settleView() {
  if (!data.systems[view.system]) view.system = 0;
  if (!data.systems[view.other] || view.other === view.system) view.other = -1;
  const chosen = [view.system, view.other].filter((index) => index >= 0);
  systems = chosen.map((index) => (loaded[index] ??= new System(index)));
  if (!systems[0].speakers[view.speaker]) view.speaker = -1;
  const order = [...byId("order").options].find((option) => option.value === view.order);
  if (!order || (order.matches(".with-other") && !systems[1])) view.order = CHOICES.order;
}

function firstListed(utterances) {
  const kept = new Set(listed);
  return utterances.find((n) => kept.has(n));
}

// Shows the page that has the first of `wanted` that is listed, or else the view's own.
function drawAlignments(wanted = []) {
  drawControls();
  list();
  const place = wanted.length ? listed.indexOf(firstListed(wanted)) : -1;
  if (place >= 0) view.page = Math.floor(place / PAGE_SIZE);
  drawPage();
}

function drawAll(wanted) {
  settleView();
  drawSystem();
  drawAlignments(wanted);
}

// The new step is made first, so that the browser saves the old one's scroll position with it.
function step(changes, draw) {
  const isTyping = "search" in changes && !("speaker" in changes);
  if (!(typing && isTyping)) rememberView(true);
  typing = isTyping;
  Object.assign(view, changes);
  draw();
  rememberView();
}

function refine(changes) {
  step({ page: 0, spans: {}, ...changes }, drawAlignments);
}

function showResults() {
  byId("alignments").scrollIntoView();
  byId("found").focus({ preventScroll: true });
}

function narrow(filter) {
  refine({ ...NO_FILTER, ...filter, search: filter === NO_FILTER ? view.search : "" });
  showResults();
}

function turnTo(page) {
  step({ page }, drawPage);
  showResults();
}

// What is being read stays where it is on the screen, on whichever page it now falls.
function chooseSystem(system) {
  const changes = { system, other: system === view.other ? view.system : view.other };
  const top = document.querySelector("header").getBoundingClientRect().bottom;
  const firstInSight = (selector, within = document) =>
    [...within.querySelectorAll(selector)].find((part) => part.getBoundingClientRect().bottom > top);
  const reading = byId("alignments").getBoundingClientRect().top < innerHeight / 2;
  const article = (reading || view.page > 0) && firstInSight("article");
  const wanted = article ? listed.slice(listed.indexOf(Number(article.dataset.utterance))) : [];
  const section = firstInSight("section:not([hidden])") ?? byId("alignments");
  let locate = () => section;
  if (article && reading) {
    const word = firstInSight("[data-word]", article)?.dataset.word;
    const isCut = article.getBoundingClientRect().top < top && word !== undefined;
    locate = () => {
      const same = document.querySelector(`[data-utterance="${firstListed(wanted)}"]`);
      return (isCut && same?.querySelector(`[data-word="${word}"]`)) || same;
    };
  }
  keepingInPlace(locate, () => step(changes, () => drawAll(wanted)));
}

function listen(id, event, action) {
  byId(id).addEventListener(event, () => action(byId(id)));
}

listen("system", "change", ({ value }) => chooseSystem(Number(value)));
listen("other", "change", ({ value }) => step({ other: Number(value) }, drawAll));
listen("search", "input", ({ value }) => refine({ search: value }));
listen("order", "change", ({ value }) => refine({ order: value }));
for (const id of ["whole", "wrong", "differ"]) listen(id, "change", (box) => refine({ [id]: box.checked }));
listen("filter", "click", () => narrow(NO_FILTER));
listen("previous", "click", () => turnTo(view.page - 1));
listen("next", "click", () => turnTo(view.page + 1));
listen("page", "change", ({ value }) => turnTo((parseInt(value, 10) || 1) - 1));
document.querySelectorAll("#ranking button").forEach((button, system) => {
  button.addEventListener("click", () => chooseSystem(system));
});
// Following these links would put their section in the address, in place of the view.
for (const anchor of document.querySelectorAll("header a")) {
  anchor.addEventListener("click", (event) => {
    event.preventDefault();
    const section = document.querySelector(anchor.hash);
    step({}, () => section.scrollIntoView());
    section.focus({ preventScroll: true });
  });
}
new ResizeObserver(([{ target }]) => {
  document.body.style.setProperty("--header-height", `${target.offsetHeight}px`);
}).observe(document.querySelector("header"));

function restore() {
  typing = false;
  recallView();
  drawAll();
}
addEventListener("popstate", restore);
restore();
