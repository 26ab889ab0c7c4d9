"""Lesson 13: a spam filter."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from mlnotes import metrics, text
from mlnotes.arrays import Vector
from mlnotes.exercises.spec import Exercise, Mistake, Named


def _messages(rng: Generator) -> Iterator[tuple]:
    singular = Named('lambda word: word.rstrip("s")', lambda word: word.rstrip("s"))
    short = Named("lambda word: word[:4]", lambda word: word[:4])
    yield "Win 2 PRIZES, win a car!", singular
    yield "Offers end today:\n$40 at http://example.com/deals", singular
    yield "Mail ann@example.org about meetings", short
    yield "?", short


def _words(message: str) -> list[str]:
    return re.findall(r"\w\w+|[$!]", message)


tokenize = Exercise(
    text.tokenize,
    cases=_messages,
    hints=(
        "Go in order: lower case, mask, find the words, stem each one.",
        "`message.lower()` and `mask(message)` return new text, so keep what they give you.",
        'With `words = re.findall(r"\\w\\w+|[$!]", mask(message.lower()))`, return a list of '
        "`stem(word)` for each.",
    ),
    also_right=lambda message, stem: tuple(map(stem, _words(text.mask(message).lower()))),
    mistakes=[
        Mistake(
            "kept the capitals",
            "Capitals survive, so `Win` and `win` are two words. `lower()` returns new text: do "
            "you keep it?",
            lambda message, stem: [stem(word) for word in _words(text.mask(message))],
        ),
        Mistake(
            "lowered the case after stemming",
            "The stemmer sees capitals, and does not know those endings. Lower the case first.",
            lambda message, stem: [stem(word).lower() for word in _words(text.mask(message))],
        ),
        Mistake(
            "did not mask",
            "Numbers, links and addresses are not replaced. Use `mask` before you find the words.",
            lambda message, stem: [stem(word) for word in _words(message.lower())],
        ),
        Mistake(
            "did not stem",
            "The words keep their endings. Pass each through the `stem` that you are given.",
            lambda message, stem: _words(text.mask(message.lower())),
        ),
        Mistake(
            "stemmed the whole message",
            "You stem the whole message as if it were one word. Stem each word by itself.",
            lambda message, stem: _words(stem(text.mask(message.lower()))),
        ),
        Mistake(
            "split at spaces",
            "Splitting at spaces leaves punctuation stuck to the words. Use the pattern.",
            lambda message, stem: [stem(word) for word in text.mask(message.lower()).split()],
        ),
    ],
)

MAILBOX = [["win", "win", "win", "now"], ["now", "lunch"], ["now", "lunch", "at"]]


def _mailbox(rng: Generator, m: int) -> list[list[str]]:
    words = ["meet", "free", "ok", "click", "bug", "offer", "re"]
    return [rng.choice(words, size=rng.integers(1, 7)).tolist() for _ in range(m)]


def _ranked(messages: list, size: int, key: Callable, once: Callable = dict.fromkeys) -> list[str]:
    counts = Counter(word for words in messages for word in once(words))
    return [word for word, _ in sorted(counts.items(), key=lambda pair: key(*pair))][:size]


def _by_count(word: str, count: int) -> tuple:
    return -count, word


frequent_words = Exercise(
    text.frequent_words,
    cases=lambda rng: [(MAILBOX, 3), (MAILBOX, 1), ([["b", "a"], []], 5), (_mailbox(rng, 6), 4)],
    hints=(
        "Count first, then sort, then keep the start of the list.",
        "`set(words)` drops a message's repeats, and a `Counter`'s `update` tallies the rest.",
        "Sort with `sorted(counts, key=lambda word: (-counts[word], word))`, and slice `[:size]`.",
    ),
    also_right=lambda messages, size: np.array(_ranked(messages, size, _by_count)),
    mistakes=[
        Mistake(
            "counted every occurrence",
            "A word that one message repeats is counted each time. Count it once a message.",
            lambda messages, size: _ranked(messages, size, _by_count, once=list),
        ),
        Mistake(
            "kept the rarest words",
            "These are the rarest words. `sorted` puts small keys first.",
            lambda messages, size: _ranked(messages, size, lambda word, count: (count, word)),
        ),
        Mistake(
            "did not break ties alphabetically",
            "Only ties go wrong. Words with the same count go in alphabetical order, from a to z.",
            lambda messages, size: _ranked(messages, size, lambda word, count: -count),
            spot=lambda words, messages, size: (
                [sum(word in message for message in messages) for word in words]
                == [sum(w in m for m in messages) for w in _ranked(messages, size, _by_count)]
            ),
        ),
        Mistake(
            "sorted by the alphabet alone",
            "The words are in alphabetical order. The count decides first.",
            lambda messages, size: _ranked(messages, size, lambda word, count: word),
        ),
        Mistake(
            "returned the counts too",
            "You return pairs of a word and its count. Return the words alone.",
            lambda messages, size: [(word, 1) for word in _ranked(messages, size, _by_count)],
            spot=lambda pairs, *given: isinstance(pairs[0], list) and len(pairs[0]) == 2,
        ),
        Mistake(
            "kept every word",
            "The order is right. Now keep only the first `size` words.",
            lambda messages, size: _ranked(messages, 100, _by_count),
        ),
    ],
)

word_features = Exercise(
    text.word_features,
    cases=lambda rng: [
        ([["win", "now", "win"], ["lunch", "at", "one"]], ["now", "win", "lunch"]),
        ([[], ["winner", "ok"], ["win"]], ["win"]),
        (_mailbox(rng, 5), ["re", "free", "unused", "bug"]),
    ],
    hints=(
        "Start from zeros, with a row for each message and a column for each vocabulary word.",
        "A dictionary from each vocabulary word to its column number finds the place at once.",
        "For message `i` and each of its words: `if word in column: X[i, column[word]] = 1`.",
    ),
    also_right=lambda messages, vocabulary: [np.isin(vocabulary, words) for words in messages],
    mistakes=[
        Mistake(
            "counted the words",
            "You count how often a word occurs. A feature is 1 however often it does.",
            lambda messages, vocabulary: [[m.count(w) for w in vocabulary] for m in messages],
        ),
        Mistake(
            "looked up unknown words",
            "You look up a word that is not in the vocabulary. Skip such words.",
            lambda messages, vocabulary: [
                dict.fromkeys(vocabulary)[word] for words in messages for word in words
            ],
        ),
        Mistake(
            "searched the list for unknown words",
            "`index` stops at a word that is not in the vocabulary. Skip such words.",
            lambda messages, vocabulary: [vocabulary.index(w) for m in messages for w in m],
        ),
        Mistake(
            "sorted the columns",
            "The columns are in alphabetical order. Keep the vocabulary's own.",
            lambda messages, vocabulary: [[w in m for w in sorted(vocabulary)] for m in messages],
        ),
        Mistake(
            "matched parts of words",
            "`win` is found inside `winner`. Look for whole words in the list, not in joined text.",
            lambda messages, vocabulary: [[w in " ".join(m) for w in vocabulary] for m in messages],
        ),
        Mistake(
            "carried words over between messages",
            "Words from one message show in the rows of others. Each needs a fresh row of zeros.",
            lambda messages, vocabulary: np.maximum.accumulate(
                [[w in m for w in vocabulary] for m in messages]
            ),
        ),
    ],
)


def _verdicts(rng: Generator) -> Iterator[tuple]:
    yield np.array([1, 1, 1, 1, 0, 0, 0, 0]), np.array([1, 1, 0, 0, 1, 0, 0, 0])
    order = rng.permutation(13)
    yield np.repeat([1, 1, 0, 0], [3, 1, 4, 5])[order], np.repeat([1, 0, 1, 0], [3, 1, 4, 5])[order]
    for y, predicted in [
        ([1], [1]),
        ([1, 0], [0, 1]),
        ([1, 0, 0], [0, 0, 0]),
        ([0, 0, 0], [0, 1, 0]),
        ([0, 0], [0, 0]),
    ]:
        yield np.array(y), np.array(predicted)


def _count(y: Vector, predicted: Vector, label: int, said: int) -> int:
    return np.sum((y == label) & (predicted == said))


def _share(y: Vector, predicted: Vector, label: int, said: int) -> float:
    """True positives, as a share of themselves and one other kind."""
    hits = _count(y, predicted, 1, 1)
    return hits / max(hits + _count(y, predicted, label, said), 1)


def _undefined(score: Callable, divisor: Callable, when: str) -> Mistake:
    return Mistake(
        "divided by zero",
        f"When {when}, you divide 0 by 0. Check for that first, and return 0.",
        lambda y, predicted: score(y, predicted) if divisor(y, predicted) else np.nan,
        spot=lambda result, y, predicted: not divisor(y, predicted) and np.isnan(result),
    )


_ACCURACY = Mistake(
    "computed accuracy",
    "This is the accuracy: it gives credit for wanted mail that is left alone.",
    lambda y, predicted: np.mean(y == predicted),
)

precision = Exercise(
    metrics.precision,
    cases=_verdicts,
    hints=(
        "Look only at the flagged messages. What fraction of them really are spam?",
        "`(predicted == 1) & (y == 1)` marks the true positives. The parentheses matter.",
        "Divide their number by `np.sum(predicted == 1)`, unless that is 0.",
    ),
    also_right=lambda y, predicted: y[predicted == 1].mean() if predicted.any() else 0,
    mistakes=[
        Mistake(
            "swapped precision and recall",
            "This is recall: you divide by all the real spam. Divide by all that was flagged.",
            lambda y, predicted: _share(y, predicted, 1, 0),
        ),
        _undefined(lambda y, p: _share(y, p, 0, 1), lambda y, p: p.any(), "nothing is flagged"),
        _ACCURACY,
        Mistake(
            "counted every agreement as a true positive",
            "`y == predicted` also counts wanted mail that was left alone. A true positive is 1 "
            "in both.",
            lambda y, predicted: np.sum(y == predicted) / predicted.sum() if predicted.any() else 0,
        ),
        Mistake(
            "divided by all the messages",
            "You divide by the number of all messages. Only the flagged ones count.",
            lambda y, predicted: np.mean(y * predicted),
        ),
    ],
)

recall = Exercise(
    metrics.recall,
    cases=_verdicts,
    hints=(
        "Look only at the real spam. What fraction of it was flagged?",
        "The top of the fraction is the same as in precision. Only the bottom changes.",
        "Divide the number of true positives by `np.sum(y == 1)`, unless that is 0.",
    ),
    also_right=lambda y, predicted: predicted[y == 1].mean() if y.any() else 0,
    mistakes=[
        Mistake(
            "swapped precision and recall",
            "This is precision: you divide by all that was flagged. Divide by all the real spam.",
            lambda y, predicted: _share(y, predicted, 0, 1),
        ),
        Mistake(
            "used true negatives",
            "You divide by TP + TN. The spam that you did not catch is the false negatives.",
            lambda y, predicted: _share(y, predicted, 0, 0),
        ),
        _undefined(lambda y, p: _share(y, p, 1, 0), lambda y, p: y.any(), "there is no spam"),
        _ACCURACY,
        Mistake(
            "counted every flagged message as caught",
            "You count all that was flagged, false alarms too. Only real spam can be caught.",
            lambda y, predicted: predicted.sum() / y.sum() if y.any() else 0,
        ),
    ],
)


def _blend(combine: Callable) -> Callable:
    def score(y: Vector, predicted: Vector) -> float:
        p, r = metrics.precision(y, predicted), metrics.recall(y, predicted)
        return combine(p, r) if p + r else 0.0

    return score


_harmonic = _blend(lambda p, r: 2 / (1 / p + 1 / r))

f1 = Exercise(
    metrics.f1,
    cases=_verdicts,
    hints=(
        "Call your `precision` and your `recall`, and keep the results under other names.",
        "If both are 0, the formula would divide by 0, so deal with that first.",
        "Return `2 * p * r / (p + r)`, with those parentheses.",
    ),
    also_right=lambda y, predicted: 2 * (y @ predicted) / max(y.sum() + predicted.sum(), 1),
    mistakes=[
        Mistake(
            "took the ordinary mean",
            "This is the ordinary mean, which lets one good score hide a bad one.",
            _blend(lambda p, r: (p + r) / 2),
        ),
        Mistake(
            "left out the 2",
            "Your score is half the right one: a perfect filter should get 1.",
            _blend(lambda p, r: p * r / (p + r)),
        ),
        Mistake(
            "left out the parentheses",
            "You divide by precision alone, and then add recall. Put their sum in parentheses.",
            _blend(lambda p, r: 3 * r),
            spot=lambda score, y, predicted: np.isclose(score, 3 * metrics.recall(y, predicted)),
        ),
        Mistake(
            "took the geometric mean",
            "This is the root of their product. F1 is twice their product over their sum.",
            _blend(lambda p, r: np.sqrt(p * r)),
        ),
        _undefined(_harmonic, lambda y, p: y @ p, "precision and recall are both 0"),
    ],
)
