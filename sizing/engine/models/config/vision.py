"""The image tower of a vision-language model, which loads with the rest."""

from sizing.engine.models.config.families import family_of
from sizing.engine.models.config.feed_forward import is_gated
from sizing.engine.models.config.keys import Keys

_SECTIONS = ("vision_config", "vision_encoder")


def vision_params(outer: Keys, text: Keys, text_hidden: int) -> int:
    if outer.has("audio_config"):
        text.assume("Its audio tower is left out of the parameter count.")
    stated = outer.section(*_SECTIONS)
    if not stated.values:
        return 0
    tower_type = family_of(outer.word("model_type")).tower_type
    # Some configs give their tower the type of the whole.
    if stated.word("model_type") not in ("", outer.word("model_type")):
        tower_type = stated.word("model_type")
    tower = Keys(stated.values, family_of(tower_type).defaults)
    hidden = tower.count("embed_dim", "vt_hidden_size", "hidden_size", "width")
    layers = tower.count("num_hidden_layers", "vt_num_hidden_layers", "depth", "layers")
    if not hidden * layers:
        text.assume("Its vision tower gives no size, and is left out of the parameter count.")
        return 0
    layers += tower.count("num_global_layers")
    inner = tower.count("intermediate_size", "vt_intermediate_size") or 4 * hidden
    matrices = 3 if tower.has("hidden_act", "gated_mlp") and is_gated(tower) else 2
    patches = 3 * tower.count("patch_size") ** 2 * hidden
    merged = hidden * (tower.count("spatial_merge_size") or 1) ** 2
    projectors = merged * (merged + text_hidden) * (1 + len(tower.items("deepstack_visual_indexes")))
    if tower.flag("gated_merger"):  # its `intermediate_size` is the merger's
        projectors, inner = text_hidden * (merged + text_hidden + 3 * inner), text_hidden
    return layers * hidden * (4 * hidden + matrices * inner) + patches + projectors
