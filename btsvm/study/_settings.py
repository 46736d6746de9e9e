"""A model's settings, in one line that a methods section can quote."""

import re
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from btsvm.study._search import CautiousSearch


def settings_of(model: Any) -> str:
    if isinstance(model, CautiousSearch):
        menu = [f"{name}: {settings_of(one.model)}" for name, one in model.candidates.items()]
        return f"a cautious inner search by accuracy among [{'; '.join(menu)}]"
    if isinstance(model, Pipeline) and "kinds" in model.named_steps:
        found = model.get_params()
        clip = next((found[name]["limit"] for name in found if name.endswith("__kw_args")), None)
        return f"preprocessor(clip={clip}, n_features={found.get('select__k')})"
    if isinstance(model, Pipeline):
        return ", then ".join(settings_of(step) for _, step in model.steps)
    is_plain = type(model).__repr__ is BaseEstimator.__repr__
    text = model.__repr__(N_CHAR_MAX=10_000) if is_plain else repr(model)
    return re.sub(" at 0x[0-9a-fA-F]+", "", " ".join(text.split()))
