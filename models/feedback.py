"""Learning from a user's labels, one at a time, on top of a shipped classifier."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from saijiki.models.online import Lesson, Model
from saijiki.models.shipped import Shipped

# Each new label is followed by this many shipped ones, drawn at random, so that a run of one class wrecks no other.
REHEARSALS = 3
ACCURACY_WINDOW = 50


@dataclass(frozen=True)
class Teacher:
    """How labels of one kind are learned: `lessons(frozen, class)` teaches one, `guess(model, frozen)` predicts it."""

    shipped: Shipped
    lessons: Callable[[Any, str], list[Lesson]]
    guess: Callable[[Model, Any], str]


@dataclass
class Checkpoint:
    """The labels learned as [id, class], whether each was guessed right beforehand, and the weights that moved."""

    learned: list[list[str]] = field(default_factory=list)
    right: list[bool] = field(default_factory=list)
    moved: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    def model(self, shipped: Shipped) -> Model:
        model = shipped.model()
        for question, moved in self.moved.items():
            for name, (weight, square) in moved.items():
                model[question].weights[name], model[question].squares[name] = weight, square
        return model


def learn(teacher: Teacher, start: Checkpoint, labels: Sequence[tuple[str, str, Any]]) -> Checkpoint:
    """The checkpoint after these labels (id, class, frozen features), resumed from `start` if that is on their way."""
    wanted = [[id_, label] for id_, label, _ in labels]
    if start.learned != wanted[: len(start.learned)]:
        start = Checkpoint()
    if start.learned == wanted:
        return start
    model, right = start.model(teacher.shipped), list(start.right)
    touched = {question: set(start.moved.get(question, ())) | {"bias"} for question in model}
    for id_, label, frozen in labels[len(start.learned) :]:
        right.append(teacher.guess(model, frozen) == label)
        for question, features, truth in [*teacher.lessons(frozen, label), *_rehearsal(teacher, id_)]:
            model[question].learn([(features, truth)])
            touched[question].update(features)
    moved = {
        question: {
            name: [model[question].weights[name], model[question].squares[name]]
            for name in sorted(names)
            if name in model[question].squares
        }
        for question, names in touched.items()
    }
    return Checkpoint(wanted, right, moved)


def _rehearsal(teacher: Teacher, seed: str) -> list[Lesson]:
    drawn = random.Random(seed).sample(teacher.shipped.frozen, REHEARSALS)
    return [lesson for old in drawn for lesson in teacher.lessons(old["features"], old["class"])]


def accuracy_curve(right: Sequence[bool]) -> list[float]:
    """The running accuracy after each label."""
    windows = (right[max(0, end - ACCURACY_WINDOW) : end] for end in range(1, len(right) + 1))
    return [sum(window) / len(window) for window in windows]


def accuracy_shifts(right: Sequence[bool]) -> list[int]:
    """The labels at which ADWIN finds that the accuracy has shifted."""
    if not right:
        return []
    from river.drift import ADWIN

    detector, shifts = ADWIN(clock=1), []
    for position, outcome in enumerate(right):
        detector.update(outcome)
        if detector.drift_detected:
            shifts.append(position)
    return shifts
