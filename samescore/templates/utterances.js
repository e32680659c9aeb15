// One utterance: its reference over one system or two. Only part of a long one is drawn.

const FIRST_COLUMNS = 120;
const MOST_NEW_COLUMNS = 2000;
const COLUMNS_BEFORE_MATCH = 20;
const MARKS = ["hit", "S", "D", "I"];
const LETTERS = ["A", "B"];

function shownWord(word) {
  if (word === undefined) return "–";
  return word === " " ? "␣" : word.replace(/^\p{M}/u, "◌$&");
}

function drawColumn(columns, column) {
  const cells = columns.systems.map((system, row) => {
    const at = columns.steps[row][column];
    if (at === GAP) return { word: "", mark: "" };
    return { word: shownWord(system.heard(at)), mark: MARKS[system.kinds[at]] };
  });
  const reference = element("span", "", shownWord(columns.said(column)));
  if (cells.length === 2) {
    const heard = cells.map(({ word, mark }) => element("span", mark, word));
    return element("span", columns.differ(column) ? "step differ" : "step", reference, ...heard);
  }
  const heard = element("span", "", cells[0].word);
  if (heard.textContent === reference.textContent) heard.setAttribute("aria-hidden", "true");
  return element("span", `step ${cells[0].mark}`, reference, heard);
}

function drawTally(system, n, letter) {
  const [, substitutions, deletions, insertions] = Array.from(system.countsOf(n), grouped);
  const [errors, length] = [system.errors(n), system.length(n)];
  const kinds = errors ? ` (${substitutions} S, ${deletions} D, ${insertions} I)` : "";
  const absent = system.absent.has(n) ? "No hypothesis. " : "";
  const text = `${absent}${counted(errors, "error")}${kinds} in ${counted(length, data.unit)}: `;
  const badge = letter ? element("span", "letter", letter) : "";
  return element("span", "tally", badge, text, element("b", "", percent(errors / length)));
}

function drawHeading(systems, n) {
  const tallies = systems.map((system, row) => drawTally(system, n, systems[1] && LETTERS[row]));
  return element(
    "div",
    "heading",
    element("h3", "", data.ids[n]),
    element("bdi", "muted small", systems[0].speaker(n)),
    element("span", "tallies muted small", ...tallies),
  );
}

// Runs `change`, and scrolls so that what `locate` finds is where it was on the screen.
function keepingInPlace(locate, change) {
  const before = locate().getBoundingClientRect().top;
  change();
  const after = locate()?.getBoundingClientRect().top ?? before;
  scrollBy(0, after - before);
}

// `finders` has, for each system, the functions that list an utterance's matching steps.
function drawUtterance(systems, finders, n) {
  const columns = new Columns(systems, n);
  const marked = columns.matching(finders);
  const stops = marked.length || !(view.differ && systems[1]) ? marked : columns.differing();
  const matches = new Set(marked);
  const direction = systems[0].direction(n);
  const around = (column) => {
    const first = Math.max(0, Math.min(column - COLUMNS_BEFORE_MATCH, columns.count - FIRST_COLUMNS));
    return [first, Math.min(columns.count, first + FIRST_COLUMNS)];
  };
  // A span is kept as a count of reference words, which means the same in every system.
  let [from, to] = view.spans[n]?.map((words) => columns.after(words)) ?? around(stops[0] ?? 0);

  function drawSteps(first, last) {
    const steps = element("div", systems[1] ? "steps pair" : "steps");
    steps.dir = direction;
    steps.tabIndex = -1;
    let words = columns.wordsBefore(first);
    for (let column = first; column < last; column++) {
      const step = steps.appendChild(drawColumn(columns, column));
      step.classList.toggle("match", matches.has(column));
      if (columns.said(column) !== undefined) step.dataset.word = words++;
    }
    return steps;
  }

  const growth = (left) => Math.min(left, Math.max(to - from, FIRST_COLUMNS), MOST_NEW_COLUMNS);
  const nextStop = () => stops.find((column) => column >= to);
  function label() {
    skip.hidden = nextStop() === undefined;
    for (const [button, left, where] of [[earlier, from, "earlier"], [later, columns.count - to, "more"]]) {
      const share = left > growth(left) ? `${grouped(growth(left))} of ` : "";
      button.hidden = !left;
      button.textContent = `Show ${share}${counted(left, `${where} ${data.unit}`)}`;
    }
  }
  function moved(button, steps) {
    label();
    if (button.hidden) steps.focus({ preventScroll: true });
    view.spans[n] = [from ? columns.wordsBefore(from) : -1, columns.wordsBefore(to)];
    rememberView();
  }

  const earlier = link(() => {
    const [old, oldSteps] = [from, body.firstChild];
    from -= growth(from);
    keepingInPlace(
      () => oldSteps,
      () => {
        body.prepend(drawSteps(from, old));
        moved(earlier, body.firstChild);
      },
    );
  });
  const later = link(() => {
    const old = to;
    to += growth(columns.count - to);
    moved(later, body.appendChild(drawSteps(old, to)));
  });
  const skip = link(() => {
    [from, to] = around(nextStop());
    body.replaceChildren(drawSteps(from, to));
    moved(skip, body.firstChild);
    article.scrollIntoView({ block: "nearest" });
  }, `Skip to the next ${stops === marked ? "match" : "difference"}`);
  label();
  const body = element("div", "", drawSteps(from, to));
  const article = element("article", "", drawHeading(systems, n), earlier, body, later, skip);
  article.dataset.utterance = n;
  return article;
}
