"""The network kernel against a plain model: the whole matrix, with a list of arcs a side."""

import itertools
import random

import pytest

from scoring_core.align.aligner import align
from scoring_core.align.alignments import GAP
from scoring_core.align.choices import MOST_NETWORK_TOKENS, Choices
from scoring_core.align.lexicon import BAR, CLOSE, EMPTY, FRAGMENT, OPEN, OPTIONAL, WORD, Lexicon
from scoring_core.align.network import Network
from scoring_core.align.rules import (
    COMPUTE_WER,
    DELETION,
    DIAGONAL,
    HIT,
    INSERTION,
    RULES,
    SCLITE,
    SUBSTITUTION,
)
from scoring_core.counts import Counts
from scoring_core.errors import SamescoreError, TooLongError
from scoring_core.runtime.c_numbers import f32
from tests.scoring_core.batches import from_ids

pytestmark = pytest.mark.every_build
every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)

KINDS = {"{": OPEN, "/": BAR, "}": CLOSE, "@": EMPTY, "(a)": OPTIONAL, "(ab)": OPTIONAL}
KINDS |= {"(-b)": OPTIONAL, "(a-)": OPTIONAL | FRAGMENT}
KINDS |= dict.fromkeys(["a-", "-b", "-", "ab-", "-a-"], FRAGMENT)
KINDS |= dict.fromkeys(["a", "b", "ab", "ba", "c", "d"], WORD)
TOKENS = list(KINDS)


def lexicon():
    made = Lexicon()
    made.extend([token.strip("()").encode() for token in TOKENS], bytes(KINDS.values()))
    return made


def sides(pairs):
    return [from_ids([map(TOKENS.index, pair[side]) for pair in pairs]) for side in (0, 1)]


def arcs_of(tokens):
    """Each arc's word and predecessors, after an opening arc; and the final arcs."""
    arcs, current, stack = [("", [])], [0], []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if token not in "{/}" or (before in ("{", "/") and token != "{"):
            arcs.append(("@" if token in "/}" else token, current))
            current = [len(arcs) - 1]
        if token == "{":
            stack.append((current, []))
        elif token in "/}":
            stack[-1][1].extend(current)
            current = stack[-1][0] if token == "/" else stack.pop()[1]
    return arcs, current


def same(word, other):
    first, second = word.strip("()"), other.strip("()")
    if (KINDS[word] | KINDS[other]) & FRAGMENT:
        for part, whole in ((first, second), (second, first)):
            if len(part) > 1 and part[0] == "-":
                return whole.endswith(part[1:])
            if len(part) > 1 and part[-1] == "-":
                return whole.startswith(part[:-1])
    return first == second


def model(reference, hypothesis, rule):
    """The steps, as (kind, reference word, hypothesis word) with None for a gap."""

    def gap(word):
        optional = KINDS[word] & OPTIONAL
        return f32(rule.empty_gap if word == "@" else rule.optional_gap if optional else rule.gap)

    def cheapest(rows, columns):
        return min(itertools.product(rows, columns), key=cost.get)

    (rows, last_rows), (columns, last_columns) = arcs_of(reference), arcs_of(hypothesis)
    cost, back = {(0, 0): 0.0}, {}
    for i, (word, above) in enumerate(rows):
        for j, (other, left) in enumerate(columns):
            ways, order = {}, rule.order
            if i and j and "@" not in (word, other):
                ways[DIAGONAL] = cheapest(above, left), rule.substitution * (not same(word, other))
                if same(word, other) and (KINDS[word] | KINDS[other]) & OPTIONAL:
                    order = (DIAGONAL, *order)
            if i:
                ways[DELETION] = cheapest(above, [j]), gap(word)
            if j:
                ways[INSERTION] = cheapest([i], left), gap(other)
            if ways:
                totals = {step: f32(cost[cell] + extra) for step, (cell, extra) in ways.items()}
                step = min((step for step in order if step in ways), key=totals.get)
                cost[i, j], back[i, j] = totals[step], (step, ways[step][0])
    steps, cell = [], cheapest(last_rows, last_columns)
    while cell != (0, 0):
        word, other = rows[cell[0]][0], columns[cell[1]][0]
        step, cell = back[cell]
        if step == DIAGONAL:
            steps.append((HIT if same(word, other) else SUBSTITUTION, word, other))
        elif (alone := word if step == DELETION else other) != "@":
            kind = HIT if KINDS[alone] & OPTIONAL else step
            steps.append((kind, alone, None) if step == DELETION else (kind, None, alone))
    return steps[::-1]


def network(rng, words, length, branching, depth=0):
    tokens = []
    for _ in range(length):
        if depth < 3 and rng.random() < branching:
            tokens.append("{")
            for _ in range(rng.randint(1, 3)):
                size = rng.choice([0, 1, 1, 1, 2, 2, 1 if depth else 9])
                tokens += [*network(rng, words, size, branching / 2, depth + 1), "/"]
            tokens[-1] = "}"
        else:
            tokens.append(rng.choice(words))
    return tokens


def random_pair(rng, longest):
    words = rng.choice([["a", "b"], ["a", "b", "@"], ["a", "b", "c", "d", "(a)"], TOKENS[3:]])
    reference = network(rng, words, rng.randint(0, longest), rng.choice([0, 0.1, 0.3]))
    if rng.random() < 0.5:
        return reference, network(rng, words, rng.randint(0, longest), rng.choice([0, 0, 0.3]))
    heard = [word for word in reference if word not in "{/}" and rng.random() < 0.85]
    return reference, [word if rng.random() < 0.9 else rng.choice(words) for word in heard]


def steps_of(result, pair):
    words = [
        [None if w == GAP else TOKENS[w] for w in side]
        for side in result.side_by_side(pair, pair + 1)
    ]
    return list(zip(result.path(pair), *words, strict=True))


def assert_matches_model(result, pairs, rule):
    for index, pair in enumerate(pairs):
        expected = model(*pair, rule)
        assert steps_of(result, index) == expected, pair
        path = [step[0] for step in expected]
        assert result.counts(index) == Counts(*map(path.count, range(4)), 1, int(any(path)))


@every_rule
def test_paths_match_the_model(rule):
    rng = random.Random(1)
    pairs = [random_pair(rng, 7) for _ in range(500 if rule is SCLITE else 120)]
    assert_matches_model(align(*sides(pairs), rule, lexicon()), pairs, rule)


@pytest.mark.parametrize("rule", [SCLITE, COMPUTE_WER], ids=lambda rule: rule.name)
@pytest.mark.parametrize("block", [1, 5])
def test_bound_and_blocks_keep_the_tie_break(rule, block):
    rng = random.Random(block)
    for _ in range(25):
        reference, hypothesis = random_pair(rng, rng.choice([5, 20, 60]))
        pairs = [([*reference, "@"], hypothesis)]
        choices = Choices(*sides(pairs), lexicon())
        Network(rule, choices, lambda: None, block).align(0, 1)
        assert_matches_model(choices.alignments(), pairs, rule)


def test_equal_costs_give_the_fewest_errors_of_any_choice():
    def readings(tokens):
        arcs, last = arcs_of(tokens)
        ending = [[[]]]
        for word, before in arcs[1:]:
            choices = {"@": [[]], "(a)": [[], ["a"]]}.get(word, [[word]])
            ending.append(
                [start + end for arc in before for start in ending[arc] for end in choices]
            )
        return [reading for arc in last for reading in ending[arc]]

    rng = random.Random(2)
    for _ in range(60):
        reference = network(rng, ["a", "b", "c", "@", "(a)"], 3, 0.3, depth=1)
        hypothesis = rng.choices("abc", k=rng.randint(0, 5))
        plain = align(*sides([(one, hypothesis) for one in readings(reference)]), COMPUTE_WER)
        result = align(*sides([(reference, hypothesis)]), COMPUTE_WER, lexicon())
        assert result.errors[0] == min(plain.errors)


def test_positions_lead_back_to_the_hypothesis_as_given():
    pairs = [(["a", "b"], ["b"]), (["(ab)", "c", "d"], ["{", "a", "/", "c", "}", "@", "d"])]
    result = align(*sides(pairs), SCLITE, lexicon())
    assert list(result.hypothesis_positions()) == [GAP, 0, GAP, 4, 7]
    assert list(align(*sides(pairs[:1]), SCLITE).hypothesis_positions()) == [GAP, 0]


def test_a_long_recording(build):
    repeats = 30 if build == "uncompiled" else 1500
    pair = (
        ["a", "{", "b", "/", "c", "d", "}", "(ab)", "ba"] * repeats,
        ["a", "c", "d", "ba"] * repeats,
    )
    assert align(*sides([pair]), SCLITE, lexicon()).total() == Counts(5 * repeats, utterances=1)


@pytest.mark.parametrize("tokens", ["{ a", "a }", "a / b", "{ a } }"])
def test_unbalanced_marks_are_refused(tokens):
    with pytest.raises(SamescoreError, match="alternation"):
        align(*sides([(tokens.split(), [])]), SCLITE, lexicon())


def test_too_long_is_refused():
    with pytest.raises(TooLongError, match="200,001 words"):
        align(*sides([(["@"] * (MOST_NETWORK_TOKENS + 1), [])]), SCLITE, lexicon())
