"""The image tower of a vision-language model, which loads with the rest."""

from sizing.engine.models.config.feed_forward import is_gated
from sizing.engine.models.config.keys import Keys

_SECTIONS = ("vision_config", "vision_encoder")


def vision_params(outer: Keys, text: Keys, text_hidden: int) -> int:
    if outer.has("audio_config"):
        text.assume("Its audio tower is left out of the parameter count.")
    tower = outer.section(*_SECTIONS)
    if not tower.values:
        return 0
    hidden = tower.count("embed_dim", "vt_hidden_size", "hidden_size", "width")
    layers = tower.count("num_hidden_layers", "vt_num_hidden_layers", "depth", "layers")
    if not hidden * layers:
        text.assume("Its vision tower gives no size, and is left out of the parameter count.")
        return 0
    inner = tower.count("intermediate_size", "vt_intermediate_size") or 4 * hidden
    matrices = 3 if tower.has("hidden_act") and is_gated(tower) else 2
    patches = 3 * tower.count("patch_size") ** 2 * hidden
    merged = hidden * (tower.count("spatial_merge_size") or 1) ** 2
    projector = merged * (merged + text_hidden)
    return layers * hidden * (4 * hidden + matrices * inner) + patches + projector
