"""Whatever is pinned, owned or added, the design is sound and its page and files can be written."""

from hypothesis import assume, given
from hypothesis import strategies as st

from sizing.documents.files.installer import INSTALLER_FILES
from tests.documents.sections.samples import page_html
from tests.engine.properties.proving import searching, sized
from tests.engine.properties.strategies import CATALOG, merged, one_of, overrides, some
from tests.engine.properties.test_every_platform import CHECKS

LIQUID_COOLED = [sku for sku, platform in CATALOG.servers.items() if platform.server.liquid_share]


@searching
@given(
    merged(
        overrides(),
        some(
            {
                "nodes": st.integers(1, 80),
                "site": some(
                    {"racks_per_row": st.integers(2, 12), "facility_water": st.booleans()},
                    rack_kw=one_of(30, 60, 133, 143, 200),
                ),
            },
            pins=some({"server": st.sampled_from(LIQUID_COOLED)}),
            growth=some({"extra_gpus": st.integers(8, 400)}),
            options=some(fabric=one_of("ethernet", "infiniband"), planes=one_of(1, 2)),
        ),
    )
)
def test_every_rack_and_cdu_has_one_place_and_every_document_is_written(answers):
    design = sized(answers, advise=False)
    assume(design.racks)
    for check in CHECKS:
        check(design)
    places = sorted(filter(None, design.racks.floor_plan.positions))
    assert places == [*range(-design.racks.floor_cdus, 0), *range(1, design.racks.count + 1)]
    assert "Heat to remove" in page_html(design)
    assert all(b"".join(file.chunks(design, "Site")) for file in INSTALLER_FILES.values())
