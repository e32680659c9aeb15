// The page's data, and searching it. The alignments stay in typed arrays until they are shown.
"use strict";

const GAP = -1;
const HIT = 0;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const STEPS_FOR_DIRECTION = 500;
// How a query is cut into the units that were scored. The last is for mixed units.
const UNIT_PATTERNS = {
  word: /\S+/gu,
  character: /\S/gu,
  other: /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]+/gu,
};
const data = JSON.parse(document.getElementById("data").textContent);
// Going by way of capitals makes ß the same as ss, and the two small sigmas are one letter.
const searchable = (text) => text.toUpperCase().toLowerCase().replaceAll("ς", "σ").normalize();
const searchableIds = data.ids.map(searchable);

function unpackBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

const unpack = (base64) => new Int32Array(unpackBytes(base64).buffer);

// Utterance n is steps starts[n] to starts[n + 1] of `references`, `hypotheses` and `kinds`.
class System {
  constructor(index) {
    const { name, rate, vocabulary, counts, absent, speakers, speakerOf, confusions } = data.systems[index];
    const packed = (kind) => document.querySelectorAll(`script.${kind}`)[index].textContent;
    Object.assign(this, { index, name, rate, speakers, confusions });
    this.speakerOf = unpack(speakerOf);
    this.words = data.vocabularies[vocabulary];
    this.searchableWords = this.words.map(searchable);
    this.absent = new Set(absent);
    this.counts = unpack(counts); // Hits, substitutions, deletions and insertions.
    this.references = unpack(packed("references"));
    this.hypotheses = unpack(packed("hypotheses"));
    this.kinds = unpackBytes(packed("kinds"));
    this.starts = new Int32Array(data.ids.length + 1);
    for (let n = 0; n < data.ids.length; n++) {
      this.starts[n + 1] = this.starts[n] + this.counts[4 * n] + this.errors(n);
    }
    this.orders = {};
  }

  // A gap's word is undefined.
  said(at) {
    return this.words[this.references[at]];
  }

  heard(at) {
    return this.words[this.hypotheses[at]];
  }

  countsOf(n) {
    return this.counts.subarray(4 * n, 4 * n + 4);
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

  // By the most words, since the first may be a tag or a foreign name.
  direction(n) {
    let lead = 0;
    const end = Math.min(this.starts[n + 1], this.starts[n] + STEPS_FOR_DIRECTION);
    for (let at = this.starts[n]; at < end; at++) {
      const word = (this.length(n) ? this.said(at) : this.heard(at)) ?? "";
      lead += RIGHT_TO_LEFT.test(word) ? 1 : -/^\p{L}/u.test(word);
    }
    return lead > 0 ? "rtl" : "ltr";
  }

  // Whether the two hypotheses have different words.
  differs(other, n) {
    const [end, otherEnd] = [this.starts[n + 1], other.starts[n + 1]];
    for (let at = this.starts[n], otherAt = other.starts[n]; ; at++, otherAt++) {
      while (at < end && this.hypotheses[at] === GAP) at++;
      while (otherAt < otherEnd && other.hypotheses[otherAt] === GAP) otherAt++;
      if (at === end || otherAt === otherEnd) return at < end || otherAt < otherEnd;
      if (this.heard(at) !== other.heard(otherAt)) return true;
    }
  }

  sorted(order, other) {
    const behind = (n) => this.errors(n) - other.errors(n);
    const rate = (n) => this.errors(n) / (this.length(n) || 1e-9);
    const comparisons = {
      errors: (a, b) => this.errors(b) - this.errors(a),
      fewest: (a, b) => this.errors(a) - this.errors(b),
      rate: (a, b) => rate(b) - rate(a),
      file: () => 0,
      behind: (a, b) => behind(b) - behind(a),
      ahead: (a, b) => behind(a) - behind(b),
    };
    const key = `${order} ${other?.index}`;
    return (this.orders[key] ??= Array.from(data.ids.keys()).sort(comparisons[order]));
  }

  // A finder lists an utterance's matching steps, and stops once it has `limit` of them.
  phraseFinder(query, whole) {
    const terms = query.match(UNIT_PATTERNS[data.unit] ?? UNIT_PATTERNS.other).map(searchable);
    // As in running text, only the two ends of a phrase may fall inside a word.
    const fitting = terms.map((term, place) => {
      const [first, last] = [place === 0, place === terms.length - 1];
      if (whole || !(first || last)) return this.searchableWords.map((word) => word === term);
      const test = first && last ? "includes" : first ? "endsWith" : "startsWith";
      return this.searchableWords.map((word) => word[test](term));
    });
    const space = this.words.indexOf(" "); // A unit of its own where spaces are kept.
    const sides = [this.references, this.hypotheses];
    return (n, limit) => {
      const found = [];
      const end = this.starts[n + 1];
      for (let start = this.starts[n]; start < end && found.length < limit; start++) {
        for (const side of sides) {
          if (side[start] === GAP || !fitting[0][side[start]]) continue;
          const steps = [];
          for (let at = start; at < end && steps.length < terms.length; at++) {
            if (side[at] === GAP || side[at] === space) continue;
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
    const [said, heard] = [reference, hypothesis].map((word) => (word ? wordId(word) : GAP));
    return (n, limit) => {
      const found = [];
      for (let at = this.starts[n]; at < this.starts[n + 1] && found.length < limit; at++) {
        const same = this.references[at] === said && this.hypotheses[at] === heard;
        if (same && this.kinds[at] !== HIT) found.push(at);
      }
      return found;
    };
  }
}
