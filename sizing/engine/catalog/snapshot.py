"""The catalog as the engine reads it. Its JSON is `/catalog.json`."""

from collections import Counter, defaultdict
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, Self, TypeVar, cast, get_args

from pydantic import Field, model_validator

from sizing.engine.catalog.box_parts import BoxPart
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.network_parts import Cable, FabricManager, Nic, Optic, Switch
from sizing.engine.catalog.parts import (
    Appliance,
    CpuNode,
    Dimm,
    Drive,
    Gpu,
    GpuServer,
    ManagementNode,
    Part,
    RackSystem,
    StorageNode,
)
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.rack_parts import Cdu, Circuit, Cord, Manifold, Pdu, Rack, RearDoor, Whip
from sizing.engine.catalog.service_parts import Licence, Service
from sizing.engine.models.shape import AiModel
from sizing.engine.values import ZERO, Flag, Frozen, refuse

_Kinds = (
    Gpu
    | GpuServer
    | RackSystem
    | ManagementNode
    | CpuNode
    | StorageNode
    | Dimm
    | Drive
    | Nic
    | Switch
    | FabricManager
    | Optic
    | Cable
    | Rack
    | Circuit
    | Pdu
    | Whip
    | Cord
    | Service
    | Licence
    | RearDoor
    | Cdu
    | Manifold
    | BoxPart
)
AnyPart = Annotated[_Kinds, Field(discriminator="kind")]
DesignPart = Annotated[_Kinds | Appliance, Field(discriminator="kind")]
PART_KINDS: dict[str, type[Part]] = {cls.model_fields["kind"].default: cls for cls in get_args(_Kinds)}

Kind = TypeVar("Kind", bound=Part)


class CatalogGapError(Exception):
    """The catalog lacks a part that a design needs. `size` turns this into a finding."""


class PinError(CatalogGapError):
    """A pinned part can't do its job. `size` turns this into a finding that names it."""

    def __init__(self, part: Part, fault: str) -> None:
        super().__init__(f"The pinned {part.name} ({part.sku}) {fault}")


class Catalog(Frozen):
    """Lookups are cached on the instance: build a changed catalog anew, never with `model_copy`."""

    format: Literal[1] = 1
    price_date: date
    planning_prices: Flag = Field(True, description="Prices are planning estimates, not a vendor's offer")
    parts: tuple[AnyPart, ...]
    ai_models: tuple[AiModel, ...]
    sizing: Conventions = Conventions()

    @model_validator(mode="before")
    @classmethod
    def _without_fitted_constants(cls, data: object) -> object:
        """`/catalog.json` shows the engine's constants, and old versions stored them. Neither is read."""
        return {k: v for k, v in data.items() if k != "prediction"} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _skus_are_unique(self) -> Self:
        for sku, uses in Counter(part.sku for part in self.parts).items():
            if uses > 1:
                raise refuse("parts", f"The SKU {sku} is used {uses} times")
        return self

    @cached_property
    def by_sku(self) -> dict[str, AnyPart]:
        return {part.sku: part for part in self.parts}

    @cached_property
    def prices(self) -> dict[str, Decimal]:
        return {part.sku: part.price or ZERO for part in self.parts}

    @cached_property
    def gpus(self) -> dict[str, Gpu]:
        """Every GPU, those retired or kept for validation included."""
        return {part.sku: part for part in self.parts if isinstance(part, Gpu)}

    @cached_property
    def models(self) -> dict[str, AiModel]:
        return {model.slug: model for model in self.ai_models}

    @cached_property
    def every_server(self) -> dict[str, Platform]:
        """Every platform by its server's SKU, cheapest first. Customers own some that are not sold."""
        held = (part for part in self.parts if isinstance(part, GpuServer) and part.gpu in self.gpus)
        ordered = sorted(held, key=lambda server: (server.price, server.sku))
        return {server.sku: Platform.of(server, self.gpus[server.gpu]) for server in ordered}

    @cached_property
    def servers(self) -> dict[str, Platform]:
        """Those on sale."""
        return {sku: platform for sku, platform in self.every_server.items() if platform.on_sale}

    @cached_property
    def platforms(self) -> dict[str, list[Platform]]:
        """The same platforms by their GPU's SKU, which is what a request's `platform` names."""
        by_gpu: dict[str, list[Platform]] = {}
        for platform in self.servers.values():
            by_gpu.setdefault(platform.gpu.sku, []).append(platform)
        return by_gpu

    @cached_property
    def memo(self) -> dict[object, object]:
        """Room for answers that depend on this catalog alone, such as the cheapest cable for a link."""
        return {}

    @cached_property
    def _on_sale(self) -> dict[type[Part], list[Part]]:
        kinds = defaultdict(list)
        for part in sorted(self.parts, key=lambda part: (part.price or 0, part.sku)):
            if not part.retired:
                kinds[cast(type[Part], type(part))].append(cast(Part, part))
        return dict(kinds)

    def switch(self, sku: str) -> Switch:
        """One that a design already names."""
        return cast(Switch, self.by_sku[sku])

    def on_sale(self, kind: type[Kind]) -> list[Kind]:
        """The parts of one kind that are not retired, cheapest first."""
        return cast("list[Kind]", self._on_sale.get(kind, []))

    def best_buys(self, kind: type[Kind]) -> list[Kind]:
        """`on_sale`, less each part that a cheaper one matches in every figure."""
        if kind not in self.memo:
            figures = [name for name in kind.model_fields if name not in Part.model_fields]
            cheapest: dict[tuple[object, ...], Kind] = {}
            for part in self.on_sale(kind):
                cheapest.setdefault(tuple(getattr(part, name) for name in figures), part)
            self.memo[kind] = list(cheapest.values())
        return cast("list[Kind]", self.memo[kind])
