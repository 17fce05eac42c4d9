"""The servers, and the work that sets their number."""

from sizing.documents.sections.blocks import Fact, Panel, Section
from sizing.documents.sections.jobs import timeline_panels
from sizing.documents.sections.source import Source, capital, joined, sentence
from sizing.documents.sections.workloads import workload_panels
from sizing.engine.catalog.parts import Gpu, GpuServer, RackSystem
from sizing.engine.common.words import count, kilowatts, number
from sizing.engine.design.compute import Pool


def compute_section(source: Source) -> Section:
    design, works = source.design, [*workload_panels(source), *timeline_panels(source)]
    if design.deployment == "workstation":
        return Section("compute", "What it runs", works)
    pools = [_pool(source, index, pool) for index, pool in enumerate(design.pools)]
    return Section("compute", "Compute", [*pools, *works], design.platform_reason)


def _pool(source: Source, index: int, pool: Pool) -> Panel:
    path = f"pools.{index}"
    gpu = source.design.parts.get(pool.platform)
    memory = f"{number(gpu.memory_gb)} GB each" if isinstance(gpu, Gpu) else ""
    spare = f"{pool.spare_gpus:,} spare" if pool.spare_gpus else "none spare"
    if pool.spare_nodes:
        spare += f", with {count(pool.spare_nodes, pool.noun)} standing by"
    facts = [
        Fact("GPUs needed", f"{pool.needed_gpus:,}", memory, source.steps(f"{path}.needed_gpus")),
        Fact(
            "Nodes" if pool.noun == "server" else capital(f"{pool.noun}s"),
            f"{pool.nodes:,}",
            f"{count(pool.gpus, 'GPU')} installed, {spare}",
            source.steps(f"{path}.nodes", f"{path}.gpus", f"{path}.spare_gpus"),
        ),
        *_owned(pool),
        *_management(source, index),
        *_each_node(source, path, pool),
    ]
    return Panel(
        source.name(pool.server),
        lede=sentence(pool.node_loss),
        facts=facts,
        steps=source.other_steps(path),
    )


def _owned(pool: Pool) -> list[Fact]:
    if not pool.owned_nodes:
        return []
    to_buy = pool.nodes - pool.owned_nodes
    return [Fact("Already yours", f"{pool.owned_nodes:,}", f"{to_buy:,} to buy" if to_buy else "None to buy")]


def _management(source: Source, index: int) -> list[Fact]:
    nodes = source.design.management_nodes
    if index or not nodes:
        return []
    return [Fact("Management nodes", str(nodes), "Scheduler, monitoring", source.steps("management_nodes"))]


def _each_node(source: Source, path: str, pool: Pool) -> list[Fact]:
    server = source.design.parts.get(pool.server or "")
    if not isinstance(server, GpuServer):
        return []

    def estimated(*fields: str) -> bool:
        return source.estimated(server.sku, *fields)

    cpus = f"{server.cpu_count} × {server.cpu_model}"
    ram_steps, nvme_steps = source.steps(f"{path}.ram_gb"), source.steps(f"{path}.nvme_tb")
    body = joined([f"{server.height_ru} U", f"{number(server.weight_kg)} kg"])
    each = "a node" if pool.noun == "server" else f"a {pool.noun}"
    # A rack-scale system's power, height and weight are those of the whole rack.
    whole = "a rack" if isinstance(server, RackSystem) else each
    facts = [
        Fact(f"CPU cores {each}", str(server.cpu_cores), cpus, estimated=estimated("cpu_cores", "cpu_model")),
        Fact(f"RAM {each}", f"{pool.ram_gb:,} GB", "", ram_steps, estimated("ram_gb")),
        Fact(f"Local NVMe {each}", f"{number(pool.nvme_tb)} TB", "", nvme_steps, estimated("nvme_drive_tb")),
        Fact(
            f"Power {whole}",
            kilowatts(server.provisioned_kw),
            body,
            estimated=estimated("provisioned_kw", "weight_kg"),
        ),
    ]
    if isinstance(server, RackSystem):
        trays = f"{count(server.trays, 'tray')} of {count(server.gpu_count, 'GPU')}"
        facts.append(Fact("GPUs on one link", f"{pool.linked_gpus}", f"Each rack has {trays}"))
    if server.liquid_share:
        share = f"{server.liquid_share:.0%}"
        facts.append(
            Fact("Heat to coolant", share, "The rest goes to air", estimated=estimated("liquid_share"))
        )
    return facts
