// What the reader has chosen. It lives in the browser's history, so Back and reload keep it.

// These are in the address too, so that a view can be sent to somebody.
const CHOICES = {
  system: 0,
  other: -1, // The system shown beside it, if any.
  search: "",
  order: "errors",
  whole: false,
  wrong: false,
  differ: false,
  speaker: -1,
  said: "", // With `heard`, an error to list. An empty side is a gap.
  heard: "",
  page: 0,
};
// `tables` has each table's order and length, and `spans` the part shown of each long utterance.
const view = {};

function recallView() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, usual] of Object.entries(CHOICES)) {
    const text = given.get(name);
    const number = /^\d+$/.test(text) ? Number(text) : usual;
    view[name] = { string: text ?? usual, boolean: text === "true", number }[typeof usual];
  }
  Object.assign(view, { tables: {}, spans: {} }, history.state);
}

function rememberView(asNewStep = false) {
  const address = new URL(location.href);
  const chosen = Object.keys(CHOICES).filter((name) => view[name] !== CHOICES[name]);
  address.hash = new URLSearchParams(chosen.map((name) => [name, view[name]])).toString();
  const state = { tables: view.tables, spans: view.spans };
  history[asNewStep ? "pushState" : "replaceState"](state, "", address);
}
