from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class BoxConventions(Frozen):
    box_vram_margin: float = convention(
        0.25, 0.2, 0.3, "fraction", "Box: spare GPU memory", "Added to weights, activations and KV cache"
    )
    box_psu_spare: float = convention(
        0.2, 0.1, 0.5, "fraction", "Box: spare power", "What the power supply keeps in hand"
    )
