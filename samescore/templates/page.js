// The page's parts. Only one page of utterances, and part of a long one, is ever drawn.

const PAGE_SIZE = 25;
const FIRST_STEPS = 120;
const MORE_STEPS = 2000;
const STEPS_BEFORE_MATCH = 20;

const byId = (id) => document.getElementById(id);
const loaded = [];
let system;
let filter = null; // A label, and a speaker's name or a confusion.
let finders = [];
let listed = [];
let page = 0;

function drawSpeakers() {
  byId("speakers").hidden = byId("speakers-link").hidden = !system.speakers.length;
  const rows = system.speakers.map((row) => {
    const [, , words, substitutions, deletions, insertions] = row;
    return [...row, (substitutions + deletions + insertions) / words || 0];
  });
  const worst = rows.reduce((most, row) => (row[2] ? Math.max(most, row[6]) : most), 0);
  const cells = ([speaker, ...figures]) => {
    const rate = figures.pop();
    const gauge = element("span", "gauge");
    gauge.style.setProperty("--share", `${Math.min(100, (100 * rate) / worst || 0)}%`);
    const name = link(() => narrow({ label: `Speaker ${speaker}`, speaker }), speaker);
    return [name, ...figures.map(grouped), element("span", "", percent(rate), gauge)];
  };
  drawTable(byId("speaker-table"), data.speakerHeader, rows, cells, 6);
}

function drawConfusions() {
  const titles = { substitution: "Substituted", deletion: "Deleted", insertion: "Inserted" };
  for (const [kind, title] of Object.entries(titles)) {
    const rows = system.confusions[kind].map(([reference, hypothesis, times]) => {
      // The mark keeps the arrow's direction between right-to-left words.
      const text = [reference, hypothesis].filter((word) => word !== null).join("\u200e → ");
      return [text, times, [reference, hypothesis]];
    });
    const cells = ([text, times, confusion]) => [
      link(() => narrow({ label: `${title} ${text}`, confusion }), text),
      grouped(times),
    ];
    drawTable(byId(kind), [title, "Times"], rows, cells, 1);
  }
}

function drawSteps(from, to, matches) {
  const steps = element("div", "steps");
  for (let at = from; at < to; at++) {
    const [said, heard] = [system.references[at], system.hypotheses[at]];
    const kind = said === heard ? "hit" : said === GAP ? "I" : heard === GAP ? "D" : "S";
    const words = [said, heard].map((word) => element("span", "", system.words[word] ?? "–"));
    if (said === heard) words[1].setAttribute("aria-hidden", "true");
    steps.append(element("span", `step ${kind}${matches.has(at) ? " match" : ""}`, ...words));
  }
  return steps;
}

function drawHeading(n) {
  const counts = system.counts.subarray(4 * n, 4 * n + 4);
  const [, substitutions, deletions, insertions] = Array.from(counts, grouped);
  const [errors, length] = [system.errors(n), system.length(n)];
  const kinds = errors ? ` (${substitutions} S, ${deletions} D, ${insertions} I)` : "";
  const tally = `${counted(errors, "error")}${kinds} in ${counted(length, data.unit)}: `;
  return element(
    "div",
    "heading",
    element("h3", "", data.ids[n]),
    element("span", "muted small", system.speaker(n)),
    system.absent.has(n) ? element("span", "muted small", "no hypothesis") : "",
    element("span", "tally muted small", tally, element("b", "", percent(errors / length))),
  );
}

function drawUtterance(n, wanted) {
  const [start, end] = [system.starts[n], system.starts[n + 1]];
  const matches = new Set(finders.flatMap((finder) => finder(n, Infinity)));
  const [firstMatch = start] = matches;
  let from = Math.max(start, Math.min((wanted ?? firstMatch) - STEPS_BEFORE_MATCH, end - FIRST_STEPS));
  let to = Math.min(end, from + FIRST_STEPS);

  function extend(button, steps) {
    button === earlier ? button.after(steps) : button.before(steps);
    label();
    if (button.hidden) {
      steps.tabIndex = -1;
      steps.focus({ preventScroll: true });
    }
  }
  const earlier = link(() => {
    const old = from;
    from = Math.max(start, from - MORE_STEPS);
    extend(earlier, drawSteps(from, old, matches));
  });
  const later = link(() => {
    const old = to;
    to = Math.min(end, to + MORE_STEPS);
    extend(later, drawSteps(old, to, matches));
  });
  const nextMatch = () => [...matches].find((at) => at >= to);
  const skip = link(() => {
    const moved = drawUtterance(n, nextMatch());
    article.replaceWith(moved);
    const buttons = moved.querySelectorAll("button:not([hidden])");
    buttons[buttons.length - 1].focus();
  }, "Skip to the next match");
  function label() {
    skip.hidden = nextMatch() === undefined;
    for (const [button, left, where] of [[earlier, from - start, "earlier"], [later, end - to, "more"]]) {
      button.hidden = !left;
      const share = left > MORE_STEPS ? `${grouped(MORE_STEPS)} of ` : "";
      button.textContent = `Show ${share}${counted(left, `${where} ${data.unit}`)}`;
    }
  }
  label();
  const steps = drawSteps(from, to, matches);
  const article = element("article", "", drawHeading(n), earlier, steps, later, skip);
  return article;
}

function drawPage(wanted) {
  const pages = Math.max(1, Math.ceil(listed.length / PAGE_SIZE));
  page = Math.min(Math.max(0, wanted), pages - 1);
  const shown = listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((n) => drawUtterance(n));
  byId("utterances").replaceChildren(...shown);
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

function search() {
  const query = byId("search").value.trim().toLowerCase();
  const [whole, onlyWrong] = [byId("whole").checked, byId("wrong").checked];
  const phrase = query && system.phraseFinder(query, whole);
  const confusion = filter?.confusion && system.confusionFinder(...filter.confusion);
  const named = (name) => (whole ? name === query : name.includes(query));
  finders = [confusion, phrase].filter(Boolean);
  listed = system.sorted(byId("order").value).filter(
    (n) =>
      (!onlyWrong || system.errors(n)) &&
      (filter?.speaker === undefined || system.speaker(n) === filter.speaker) &&
      (!confusion || confusion(n, 1).length) &&
      (!phrase || named(lowerIds[n]) || named(system.speaker(n).toLowerCase()) || phrase(n, 1).length),
  );
  byId("filter").hidden = !filter;
  byId("filter").textContent = filter ? `${filter.label} ✕` : "";
  drawPage(0);
}

function showResults() {
  byId("alignments").scrollIntoView();
  byId("found").focus({ preventScroll: true });
}

function narrow(newFilter) {
  filter = newFilter;
  if (filter) byId("search").value = "";
  search();
  showResults();
}

function turnTo(wanted) {
  drawPage(wanted);
  showResults();
}

function chooseSystem() {
  const index = byId("system").selectedIndex;
  system = loaded[index] ??= new System(index);
  document.querySelectorAll(".system-summary").forEach((part, at) => (part.hidden = at !== index));
  drawSpeakers();
  drawConfusions();
  search();
}

byId("system").addEventListener("change", chooseSystem);
byId("search").addEventListener("input", search);
for (const id of ["order", "whole", "wrong"]) byId(id).addEventListener("change", search);
byId("filter").addEventListener("click", () => narrow(null));
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
byId("page").addEventListener("change", () => turnTo((parseInt(byId("page").value, 10) || 1) - 1));
chooseSystem();
