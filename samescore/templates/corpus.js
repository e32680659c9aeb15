// The page's data, and searching it. The alignments stay in typed arrays until they are shown.
"use strict";

const GAP = -1;
const data = JSON.parse(document.getElementById("data").textContent);
const lowerIds = data.ids.map((id) => id.toLowerCase());

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Int32Array(bytes.buffer);
}

// Utterance n is steps starts[n] to starts[n + 1] of `references` and `hypotheses`.
class System {
  constructor(index) {
    const { vocabulary, counts, absent, speakers, speakerOf, confusions } = data.systems[index];
    Object.assign(this, { speakers, speakerOf, confusions });
    this.words = data.vocabularies[vocabulary];
    this.lowerWords = this.words.map((word) => word.toLowerCase());
    this.absent = new Set(absent);
    this.counts = unpack(counts); // Hits, substitutions, deletions and insertions.
    this.references = unpack(document.querySelectorAll("script.references")[index].textContent);
    this.hypotheses = unpack(document.querySelectorAll("script.hypotheses")[index].textContent);
    this.starts = new Int32Array(data.ids.length + 1);
    for (let n = 0; n < data.ids.length; n++) {
      this.starts[n + 1] = this.starts[n] + this.counts[4 * n] + this.errors(n);
    }
    this.orders = {};
  }

  errors(n) {
    return this.counts[4 * n + 1] + this.counts[4 * n + 2] + this.counts[4 * n + 3];
  }

  length(n) {
    return this.counts[4 * n] + this.counts[4 * n + 1] + this.counts[4 * n + 2];
  }

  speaker(n) {
    return this.speakers[this.speakerOf[n]]?.[0] ?? "";
  }

  sorted(order) {
    const rate = (n) => this.errors(n) / (this.length(n) || 1e-9);
    const comparisons = {
      errors: (a, b) => this.errors(b) - this.errors(a),
      fewest: (a, b) => this.errors(a) - this.errors(b),
      rate: (a, b) => rate(b) - rate(a),
      file: () => 0,
    };
    return (this.orders[order] ??= Array.from(data.ids.keys()).sort(comparisons[order]));
  }

  // A finder lists an utterance's matching steps, and stops once it has `limit` of them.
  phraseFinder(query, whole) {
    const terms = data.unit === "character" ? [...query.replace(/\s/g, "")] : query.split(/\s+/);
    const fitting = terms.map((term) =>
      this.lowerWords.map((word) => (whole ? word === term : word.includes(term))),
    );
    const sides = [this.references, this.hypotheses];
    return (n, limit) => {
      const found = [];
      const end = this.starts[n + 1];
      for (let start = this.starts[n]; start < end && found.length < limit; start++) {
        for (const side of sides) {
          if (side[start] === GAP || !fitting[0][side[start]]) continue;
          const steps = [];
          for (let at = start; at < end && steps.length < terms.length; at++) {
            if (side[at] === GAP) continue;
            if (!fitting[steps.length][side[at]]) break;
            steps.push(at);
          }
          if (steps.length === terms.length) found.push(...steps);
        }
      }
      return found;
    };
  }

  confusionFinder(reference, hypothesis) {
    const wordId = (word) => (this.words.includes(word) ? this.words.indexOf(word) : NaN);
    const [said, heard] = [reference, hypothesis].map((word) => (word === null ? GAP : wordId(word)));
    return (n, limit) => {
      const found = [];
      for (let at = this.starts[n]; at < this.starts[n + 1] && found.length < limit; at++) {
        if (this.references[at] === said && this.hypotheses[at] === heard) found.push(at);
      }
      return found;
    };
  }
}
