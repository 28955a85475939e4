"""The ways to load a model, and which of them to try next.

A loader's code is both what runs and what is shown, so the lines to paste were seen to work.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tfrepro.project.models.formats import Format

DEFAULT = "default"
_LOAD = "model = tf.keras.models.load_model({path}{custom}%s)"
_LOAD_WEIGHTS = "model = build_model()\nmodel.load_weights({path})"
_AS_H5 = 'import shutil\nshutil.copyfile({path}, "renamed.h5")\n'
_ON_KERAS_2 = (
    'import os\nos.environ["TF_USE_LEGACY_KERAS"] = "1"  # before TensorFlow is imported\n'
)


class Situation(NamedTuple):
    """A file in an environment, with what has come of the loaders so far."""

    path: str
    format: Format
    has_keras_3: bool
    can_go_back_to_keras_2: bool
    # Whether there is code that builds the model.
    can_build: bool
    # What went wrong with each loader, or None if nothing did.
    tried: Mapping[str, str | None]
    holds_keras: bool = True

    def failed(self, loader: str) -> bool:
        """Say whether a loader was tried, and did not give the same model."""
        return self.tried.get(loader) is not None

    def said(self, loader: str, text: str) -> bool:
        """Say whether a loader's error has some text in it."""
        return text in (self.tried.get(loader) or "")


@dataclass(frozen=True)
class Loader:
    """Lines of code that leave a `model`, and when they are worth trying."""

    name: str
    template: str
    applies: Callable[[Situation], bool] = lambda _: True
    on_keras_2: bool = False

    def by_keyword(self) -> "Loader":
        """Give the same loader for a file that `Checkpoint(model=model)` wrote."""
        template = self.template.replace("Checkpoint(model)", "Checkpoint(model=model)")
        return replace(self, template=template)

    def code(self, path: str, *, has_custom_objects: bool = True) -> str:
        """Write the lines for one file."""
        custom = ", custom_objects=custom_objects" * has_custom_objects
        return self.template.format(path=json.dumps(path, ensure_ascii=False), custom=custom)

    def to_paste(
        self,
        path: str,
        modules: Sequence[str] = (),
        objects: Sequence[str] = (),
        folders: Sequence[str] = (),
    ) -> str:
        """Write the lines with all that must come before them. `objects` are full names."""
        names = {name.rpartition(".")[2]: name for name in objects}
        builder, listed = names.pop("build_model", None), names.pop("custom_objects", None)
        entries = [f'"{key}": {name}' for key, name in names.items()]
        entries += [f"**{listed}"] * bool(listed)
        code = self.code(path, has_custom_objects=bool(entries))
        lines = [f"{_ON_KERAS_2 * self.on_keras_2}import tensorflow as tf"]
        if modules and folders:
            lines += ["import sys", f"sys.path[:0] = {json.dumps(folders, ensure_ascii=False)}"]
        lines += (f"import {module}" for module in modules)
        lines += [f"custom_objects = {{{', '.join(entries)}}}"] * ("custom_objects=" in code)
        return "\n".join([*lines, code.replace("build_model()", f"{builder or 'build_model'}()")])


def _on_keras_2(template: str, after: Sequence[str] = (DEFAULT,)) -> Loader:
    def applies(now: Situation) -> bool:
        return now.can_go_back_to_keras_2 and any(map(now.failed, after))

    return Loader("tf-keras", template, applies, on_keras_2=True)


def _renamed(template: str, suffix: str) -> Loader:
    code = _AS_H5 + template.replace("{path}", '"renamed.h5"')
    return Loader("renamed to .h5", code, lambda s: s.failed(DEFAULT) and s.path.endswith(suffix))


def _for_keras(*more: Loader) -> tuple[Loader, ...]:
    unsafe = _LOAD % ", safe_mode=False"
    return (
        Loader(DEFAULT, _LOAD % ""),
        Loader("compile=False", _LOAD % ", compile=False", lambda s: s.failed(DEFAULT)),
        Loader("safe_mode=False", unsafe, lambda s: s.said(DEFAULT, "safe_mode")),
        *more,
        _on_keras_2(_LOAD % ""),
        Loader(
            "tf-keras, safe_mode=False", unsafe, lambda s: s.said("tf-keras", "safe_mode"), True
        ),
        Loader("weights alone", _LOAD_WEIGHTS, lambda s: s.can_build and s.failed(DEFAULT)),
    )


# For each format, the least trouble first.
LOADERS: dict[Format, tuple[Loader, ...]] = {
    "savedmodel": (
        Loader(DEFAULT, "model = tf.saved_model.load({path})"),
        Loader("load_model", _LOAD % "", lambda s: s.holds_keras),
        _on_keras_2(_LOAD % "", after=(DEFAULT, "load_model")),
        Loader(
            "TFSMLayer",
            'model = tf.keras.layers.TFSMLayer({path}, call_endpoint="serving_default")',
            lambda s: s.has_keras_3 and (s.failed("load_model") or not s.holds_keras),
        ),
    ),
    "h5": _for_keras(_renamed(_LOAD % "", ".keras")),
    "keras": _for_keras(),
    "weights": (Loader(DEFAULT, _LOAD_WEIGHTS), _on_keras_2(_LOAD_WEIGHTS)),
    "h5-weights": (
        Loader(DEFAULT, _LOAD_WEIGHTS),
        _renamed(_LOAD_WEIGHTS, ".weights.h5"),
        _on_keras_2(_LOAD_WEIGHTS),
    ),
    "checkpoint": (
        Loader(
            DEFAULT, restore := "model = build_model()\ntf.train.Checkpoint(model).read({path})"
        ),
        Loader("load_weights", _LOAD_WEIGHTS),
        _on_keras_2(restore),
    ),
    "tflite": (Loader(DEFAULT, "model = tf.lite.Interpreter(model_path={path})"),),
}


def loader_of(format: Format, name: str) -> Loader:
    """Find a loader by its name."""
    return next(loader for loader in LOADERS[format] if loader.name == name)


def next_loaders(now: Situation) -> list[Loader]:
    """List the loaders that are worth trying, and have not been tried."""
    return [
        each for each in LOADERS[now.format] if each.name not in now.tried and each.applies(now)
    ]
