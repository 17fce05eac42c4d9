"""Small serving workloads share a card while their summed memory and load fit."""

from collections.abc import Sequence
from dataclasses import replace

from sizing.engine.common.exact import exact
from sizing.engine.compute.plans import Plan


def share_cards(plans: Sequence[Plan]) -> tuple[list[Plan], int]:
    """The plans in order, each knowing its neighbours' load, and the number of cards that sharing saves."""
    small = [
        i for i, plan in enumerate(plans) if plan.gpus == 1 and max(plan.card_memory, plan.card_load) < 1
    ]
    if len(small) < 2:
        return list(plans), 0
    cards: list[list[int]] = []
    for index in sorted(small, key=lambda i: -max(plans[i].card_memory, plans[i].card_load)):
        card = next((card for card in cards if _fit([plans[i] for i in (*card, index)])), None)
        if card is None:
            cards.append([index])
        else:
            card.append(index)
    shared = list(plans)
    for card in cards:
        for index in card if len(card) > 1 else ():
            others = sum(plans[other].card_load for other in card if other != index)
            shared[index] = replace(plans[index], neighbours_load=others)
    return shared, len(small) - len(cards)


def _fit(plans: Sequence[Plan]) -> bool:
    return exact(max(sum(p.card_memory for p in plans), sum(p.card_load for p in plans))) <= 1
