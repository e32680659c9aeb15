"""Finding what two long sequences do not share, in linear time."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress, zip_longest
from typing import NamedTuple


class Unshared(NamedTuple):
    """The items that the other side lacks, as (position, item) in their order."""

    old: list[tuple[int, str]]
    new: list[tuple[int, str]]
    # The index, in both sequences, that each position stands for.
    indices: list[int]
    # For equally long sides: the first differing pair in which an item has only changed place.
    moved: tuple[str, str] | None


def unshared(old: Iterable[str], new: Iterable[str]) -> Unshared:
    """Items must not be empty. A position counts only the places where the sides differ."""
    old_items, new_items, indices = [], [], []
    for index, (old_item, new_item) in enumerate(zip_longest(old, new, fillvalue="")):
        if old_item != new_item:
            indices.append(index)
            old_items.append(old_item)
            new_items.append(new_item)
    old_extra, new_extra = _extra(old_items, new_items), _extra(new_items, old_items)
    moved = None
    if old_items and old_items[-1] and new_items[-1]:
        places = zip(old_items, new_items, old_extra, new_extra, strict=True)
        moved = next(((a, b) for a, b, only_a, only_b in places if not (only_a and only_b)), None)
    return Unshared(
        list(compress(enumerate(old_items), old_extra)),
        list(compress(enumerate(new_items), new_extra)),
        indices,
        moved,
    )


def _extra(items: list[str], others: list[str]) -> list[bool]:
    """Whether each item is left when every one of the others has cancelled one equal to it."""
    available = Counter(others)
    extra = []
    for item in items:
        count = available.get(item, 0)
        if count:
            available[item] = count - 1
        extra.append(bool(item) and not count)
    return extra


def paired(
    old_keys: Sequence[Hashable], new_keys: Sequence[Hashable]
) -> Iterator[tuple[int | None, int | None]]:
    """Pairs of indices with equal keys, repeats in their order. None stands for no partner."""
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in enumerate(new_keys):
        waiting[key].append(index)
    for index, key in enumerate(old_keys):
        yield index, waiting[key].popleft() if waiting[key] else None
    for index in sorted(index for indices in waiting.values() for index in indices):
        yield None, index
