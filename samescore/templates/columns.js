// An utterance's steps in one system or two, lined up by their reference words.

const LOOKAHEAD = 30; // In steps: the longest run of alternatives that is lined up again.

// Column c has step steps[row][c] of systems[row], or GAP where that system has none.
class Columns {
  constructor(systems, n) {
    Object.assign(this, { systems, n });
    this.steps = systems.map(() => []);
    const places = systems.map((system) => system.starts[n]);
    const ends = systems.map((system) => system.starts[n + 1]);
    const take = (...rows) =>
      this.steps.forEach((steps, row) => steps.push(rows.includes(row) ? places[row]++ : GAP));
    // null is past the end, and undefined an insertion.
    const said = (row, ahead = 0) =>
      places[row] + ahead < ends[row] ? systems[row].said(places[row] + ahead) : null;

    // Systems may have chosen different alternatives. The one further from a shared word goes on.
    function behind() {
      for (let distance = 1; distance < LOOKAHEAD; distance++) {
        for (let ahead = 0; ahead <= distance; ahead++) {
          const word = said(0, ahead);
          if (word !== undefined && word === said(1, distance - ahead)) return ahead ? 0 : 1;
        }
      }
      return 0;
    }

    while (places.some((place, row) => place < ends[row])) {
      if (systems.length === 1) take(0);
      else if (said(0) === said(1)) take(0, 1);
      else if (said(0) === undefined || said(1) === null) take(0);
      else if (said(1) === undefined || said(0) === null) take(1);
      else take(behind());
    }
    this.count = this.steps[0].length;
  }

  said(column) {
    const row = this.steps[0][column] === GAP ? 1 : 0;
    return this.systems[row].said(this.steps[row][column]);
  }

  differ(column) {
    const [first, second] = this.systems.map((system, row) => system.heard(this.steps[row][column]));
    return first !== second;
  }

  differing() {
    return [...this.steps[0].keys()].filter((column) => this.differ(column));
  }

  matching(finders) {
    const found = finders.map((own) => new Set(own.flatMap((finder) => finder(this.n, Infinity))));
    if (!found.some((steps) => steps.size)) return [];
    const matches = (column) => found.some((steps, row) => steps.has(this.steps[row][column]));
    return [...this.steps[0].keys()].filter(matches);
  }

  wordsBefore(end) {
    let words = 0;
    for (let column = 0; column < end; column++) words += this.said(column) !== undefined;
    return words;
  }

  // The column of the reference word that has `words` others before it, or the end.
  after(words) {
    let column = 0;
    for (let seen = 0; words >= 0 && column < this.count; column++) {
      if (this.said(column) !== undefined && seen++ === words) break;
    }
    return column;
  }
}
