"""Two editors and a customer edit one design at random, over a network that loses, repeats and delays.

Every value that is typed is different, so the history tells whose each is. No value is stored twice, none is
overwritten by someone who wasn't shown it, and what ends up unsaved was given up by a person who was told.
"""

import re
from collections import defaultdict
from itertools import count, pairwise

import pytest
from django.test import Client
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from sizing.engine.common.words import dollars
from tests.forms import button
from tests.projects.editor.in_chromium import InChromium
from tests.projects.editor.replica import Replica
from upstation.projects.commercials import CUSTOM, items_under
from upstation.projects.models import Scenario
from upstation.projects.services.creating import create_project

RACK, LINE = "site.rack_kw", "quote.lines.compute:hgx-h200"
KEYS = {"design": [RACK, "storage.dataset_tb"], "pricing": [f"{LINE}.unit_price", f"{LINE}.quantity"]}
TROUBLES = [None, None, "offline", "reply lost", "reply lost", "delayed", "repeated"]
ROUNDS_TO_SETTLE = 40


def numbers(*texts):
    return {
        round(float(each.replace(",", "")))
        for each in re.findall(r"\d[\d,]*\.?\d*", " ".join(map(str, texts)))
    }


class Call(RuleBasedStateMachine):
    def __init__(self, staff, open_screen):
        super().__init__()
        self.staff, self.open_screen, self.values = staff, open_screen, count(21)
        self.link = create_project({"gpus": 16, "platform": "h200", "coupled": True})
        self.scenario, self.customer = self.link.project.scenario, Client()
        # value -> who typed it; who -> the values that they had before them when they acted.
        self.typed_by, self.knew = {}, defaultdict(set)
        # (who, key) -> the value that they last typed there, unless they have given it up.
        self.meant, self.lines_added, self.screens = {}, 0, []
        self.open_the_customers_page()

    @initialize(pane=st.sampled_from(list(KEYS)))
    def open_editors(self, pane):
        self.pane = pane
        self.screens = [self.open_screen(user, self.scenario, pane) for user in self.staff]

    @rule(dice=st.randoms(use_true_random=True))
    def something_happens(self, dice):
        """One rule with weights: with a rule for each, most runs leave out some that a collision needs."""
        editor, trouble, coin = dice.choice([0, 1]), dice.choice(TROUBLES), dice.random() < 0.7
        events = [
            (5, self.type_a_value, editor, dice.choice([0, 0, 0, 1]), trouble, coin),
            (2, self.type_one_after_the_other, editor, trouble),
            (4, self.catch_up, editor, coin),
            (1, self.let_an_old_request_arrive, editor),
            (1, self.answer_as_the_customer, trouble, coin),
            (3 * (self.pane == "pricing"), self.press_a_button, editor, trouble, coin),
        ]
        _, event, *arguments = dice.choices(events, [weight for weight, *_ in events])[0]
        note(f"{event.__name__}{arguments}")
        event(*arguments)

    def new_value(self, who):
        value = next(self.values)
        self.typed_by[value] = who
        return value

    def type_a_value(self, editor, place, trouble, is_sent):
        who, screen, key = self.staff[editor], self.screens[editor], KEYS[self.pane][place]
        value = self.meant[who, key] = self.new_value(who)
        screen.troubles.append(trouble)
        self.knew[who] |= numbers(screen.type(key, str(value)))
        if is_sent:
            screen.wait()

    def type_one_after_the_other(self, editor, trouble):
        for each, met in ((editor, trouble), (1 - editor, None)):
            self.catch_up(each, mine=True)
            self.type_a_value(each, 0, met, is_sent=True)

    def press_a_button(self, editor, trouble, resets):
        who, screen = self.staff[editor], self.screens[editor]
        screen.troubles.append(trouble)
        if not resets:
            screen.add_line()
            self.lines_added += 1
        elif (shown := screen.reset(LINE)) is not None:
            self.knew[who] |= numbers(*shown)
            for key in KEYS["pricing"]:
                self.meant.pop((who, key), None)

    def let_an_old_request_arrive(self, editor):
        self.screens[editor].straggle()

    def catch_up(self, editor, mine):
        """One request, and then a choice for each conflict that is shown."""
        who, screen = self.staff[editor], self.screens[editor]
        screen.wait()
        for name, message in screen.problems().items():
            assert " first" in message
            told = screen.choose(name, mine)
            if not mine:
                self.meant.pop((who, name), None)
            elif name.startswith("remove:"):
                # They were told that the line had changed, and reset all of it.
                self.knew[who] |= set(self.typed_by)
            else:
                self.knew[who] |= numbers(told)

    def open_the_customers_page(self):
        self.page = self.customer.get(f"{self.link.get_absolute_url()}details/site/")

    def answer_as_the_customer(self, trouble, insists):
        save, value = button(self.page, "Save"), self.new_value(None)
        self.knew[None] |= numbers(save.data[RACK])
        reply = save.press(self.customer, {RACK: value})
        if trouble == "reply lost":
            assert save.press(self.customer, {RACK: value}).status_code == reply.status_code
        if reply.status_code != 302:
            self.knew[None] |= numbers(re.search(r"changed this to “(.*?)”", reply.text)[1])
            if insists:
                reply = button(reply, "Save").press(self.customer)
        if reply.status_code == 302:
            self.meant[None, value] = value
        self.open_the_customers_page()

    def teardown(self):
        for editor, screen in enumerate(self.screens):
            screen.troubles.clear()
            for _ in range(ROUNDS_TO_SETTLE):
                self.catch_up(editor, mine=bool(editor))
                if screen.state() == "Saved":
                    break
            while screen.stragglers:
                screen.straggle()
        self.check_the_history()
        for screen in self.screens:
            self.check_the_screen(screen)

    def check_the_history(self):
        revisions, stored = list(self.scenario.revisions.order_by("number")), []
        for before, after in pairwise(revisions):
            for key in (key for key in after.changed if not key.endswith(".kind")):
                stored += numbers(after.fields.get(key))
                for value in numbers(after.fields.get(key)):
                    assert self.typed_by[value] == after.author
                for value in numbers(before.fields.get(key)):
                    assert after.author == self.typed_by[value] or value in self.knew[after.author]
        assert len(stored) == len(set(stored))
        assert set(self.meant.values()) <= set(stored)
        assert len(items_under(CUSTOM, revisions[-1].commercials)) == self.lines_added

    def check_the_screen(self, screen):
        # The second request starts only once the first one's reply has been drawn.
        screen.wait()
        screen.wait()
        scenario = Scenario.objects.get(pk=self.scenario.pk)
        assert screen.state() == "Saved"
        for key in KEYS[self.pane]:
            assert numbers(screen.shown(key)) == numbers(scenario.fields.get(key))
        assert dollars(scenario.revisions.latest("number").total) in screen.total()


def run(machine, runs, steps, **options):
    chosen = settings(
        max_examples=runs, stateful_step_count=steps, suppress_health_check=list(HealthCheck), **options
    )
    run_state_machine_as_test(machine, settings=chosen)


@pytest.mark.server
def test_no_edit_is_lost_and_saved_means_saved(engineer, colleague):
    run(lambda: Call([engineer, colleague], Replica), runs=30, steps=40, phases=[Phase.generate])


def test_the_same_in_chromium(new_page, engineer, colleague):
    pages = {user: new_page(user) for user in (engineer, colleague)}

    def open_screen(user, scenario, pane):
        pages[user].unroute_all()
        pages[user].goto(f"/staff/scenarios/{scenario.pk}/{pane}/")
        return InChromium(pages[user])

    run(lambda: Call(list(pages), open_screen), runs=3, steps=20, phases=[Phase.generate])
