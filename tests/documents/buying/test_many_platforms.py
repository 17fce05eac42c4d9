from sizing.documents.buying.comparison import comparison_view
from sizing.engine.design.ownership import Column, Comparison


def column(key, kind, cost, status="possible"):
    return Column(key=key, kind=kind, name=key, status=status, reason="A reason.", three_year_cost=cost)


def test_paper_keeps_the_design_the_box_renting_and_the_first_servers_cheapest_first():
    servers = [column(f"gpu-{cost}", "cluster", cost) for cost in range(20, 0, -1)]
    columns = (
        column("own", "cluster", 9, "chosen"),
        *servers,
        column("box", "box", 30),
        column("rent", "rent", 40),
    )
    comparison = Comparison(recommendation="Buy it.", columns=columns)
    printed = comparison_view(comparison, adjusted=False, paper=True)
    first = [f"gpu-{cost}" for cost in range(16, 21)]
    assert [option.key for option in printed.options] == ["own", *first, "box", "rent"]
    assert "15 more platforms" in printed.footnote
    assert len(comparison_view(comparison, adjusted=False).options) == 23
