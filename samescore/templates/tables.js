// Tables that sort and grow. Users' text only ever enters the page as a text node.

const FIRST_ROWS = 10;
const MORE_ROWS = 100;

function element(tag, className, ...children) {
  const result = document.createElement(tag);
  if (className) result.className = className;
  result.append(...children);
  return result;
}

function link(action, ...children) {
  const button = element("button", "link", ...children);
  button.addEventListener("click", action);
  return button;
}

const grouped = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
// Halves go to the even digit, as in the command's own figures.
const twoDecimals = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  roundingMode: "halfEven",
  useGrouping: false,
}).format;
const percent = (rate) => (Number.isFinite(rate) ? `${twoDecimals((100 * rate).toFixed(20))}%` : "n/a");

// A row's first item is its name and the others are numbers. `cells` draws a row.
function drawTable(panel, header, rows, cells, firstSortedBy) {
  const state = (view.tables[panel.id] ??= { sortedBy: firstSortedBy, descending: true, shown: FIRST_ROWS });
  const body = element("tbody");
  const headings = header.map((title, column) => {
    const heading = element("th", column ? "" : "name", link(() => sortBy(column), title));
    heading.scope = "col";
    return heading;
  });
  const more = link(() => {
    const firstNew = state.shown;
    state.shown += MORE_ROWS;
    drawRows();
    rememberView();
    body.rows[firstNew].querySelector("button").focus();
  });

  function sortBy(column) {
    state.descending = column === state.sortedBy ? !state.descending : column > 0;
    state.sortedBy = column;
    drawRows();
    rememberView();
  }

  function drawRows() {
    const { sortedBy, descending, shown } = state;
    const sign = descending ? -1 : 1;
    rows.sort((a, b) => sign * ((a[sortedBy] > b[sortedBy]) - (a[sortedBy] < b[sortedBy])));
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[sortedBy].setAttribute("aria-sort", descending ? "descending" : "ascending");
    const drawn = rows.slice(0, shown).map((row) =>
      element("tr", "", ...cells(row).map((cell, column) => element("td", column ? "" : "name", cell))),
    );
    const none = element("tr", "", element("td", "name muted", "None"), element("td"));
    body.replaceChildren(...(drawn.length ? drawn : [none]));
    more.hidden = shown >= rows.length;
    more.textContent = `Show ${Math.min(MORE_ROWS, rows.length - shown)} more`;
  }

  const head = element("thead", "", element("tr", "", ...headings));
  panel.replaceChildren(element("table", "", head, body), more);
  drawRows();
}
