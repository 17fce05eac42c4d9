"""Two editors and a customer edit one design at random, over a network that loses, repeats and delays.

Every value that is typed is different, so the history tells whose each is. No value is stored twice, none is
overwritten by someone who wasn't shown it, and what ends up unsaved was given up by a person who was told.
"""

import re
from collections import defaultdict
from itertools import count, pairwise

import pytest
from django.test import Client
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from sizing.documents.formats import whole_dollars
from tests.forms import button
from tests.projects.editor.in_chromium import InChromium
from tests.projects.editor.replica import Replica
from upstation.projects.commercials import custom_lines
from upstation.projects.models import Scenario
from upstation.projects.services.creating import create_project

RACK, LINE = "site.rack_kw", "quote.lines.compute:hgx-h200"
KEYS = {"design": [RACK, "storage.dataset_tb"], "pricing": [f"{LINE}.unit_price", f"{LINE}.quantity"]}
EDITORS, PLACES = st.sampled_from([0, 1]), st.sampled_from([0, 0, 1])
TROUBLES = st.sampled_from([None, None, "offline", "reply lost", "delayed", "repeated"])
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

    def new_value(self, who):
        value = next(self.values)
        self.typed_by[value] = who
        return value

    @rule(editor=EDITORS, place=PLACES, trouble=TROUBLES, is_sent=st.booleans())
    def type_a_value(self, editor, place, trouble, is_sent):
        who, screen, key = self.staff[editor], self.screens[editor], KEYS[self.pane][place]
        value = self.meant[who, key] = self.new_value(who)
        screen.troubles.append(trouble)
        self.knew[who] |= numbers(screen.type(key, str(value)))
        if is_sent:
            screen.wait()

    @rule(editor=EDITORS, trouble=TROUBLES, resets=st.booleans())
    def press_a_button(self, editor, trouble, resets):
        who, screen = self.staff[editor], self.screens[editor]
        if self.pane != "pricing":
            return
        screen.troubles.append(trouble)
        if not resets:
            screen.add_line()
            self.lines_added += 1
        elif (shown := screen.reset(LINE)) is not None:
            self.knew[who] |= numbers(*shown)
            for key in KEYS["pricing"]:
                self.meant.pop((who, key), None)

    @rule(editor=EDITORS)
    def let_time_pass(self, editor):
        self.screens[editor].wait()

    @rule(editor=EDITORS)
    def let_an_old_request_arrive(self, editor):
        self.screens[editor].straggle()

    @rule(editor=EDITORS, mine=st.booleans())
    def settle_conflicts(self, editor, mine):
        who, screen = self.staff[editor], self.screens[editor]
        for name, message in screen.problems().items():
            assert " first" in message
            screen.choose(name, mine)
            if not mine:
                self.meant.pop((who, name), None)
            elif name.startswith("remove:"):
                # They were told that the line had changed, and reset all of it.
                self.knew[who] |= set(self.typed_by)
            else:
                self.knew[who] |= numbers(message)

    @rule()
    def open_the_customers_page(self):
        self.page = self.customer.get(f"{self.link.get_absolute_url()}details/site/")

    @rule(trouble=TROUBLES, insists=st.booleans())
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
                screen.wait()
                if screen.state() == "Saved":
                    break
                self.settle_conflicts(editor, mine=bool(editor))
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
        assert len(custom_lines(revisions[-1].commercials)) == self.lines_added

    def check_the_screen(self, screen):
        # The second request starts only once the first one's reply has been drawn.
        screen.wait()
        screen.wait()
        scenario = Scenario.objects.get(pk=self.scenario.pk)
        assert screen.state() == "Saved"
        for key in KEYS[self.pane]:
            assert numbers(screen.shown(key)) == numbers(scenario.fields.get(key))
        assert whole_dollars(scenario.revisions.latest("number").total) in screen.total()


def run(machine, runs, steps, **options):
    chosen = settings(
        max_examples=runs, stateful_step_count=steps, suppress_health_check=list(HealthCheck), **options
    )
    run_state_machine_as_test(machine, settings=chosen)


@pytest.mark.server
def test_no_edit_is_lost_and_saved_means_saved(engineer, colleague):
    run(lambda: Call([engineer, colleague], Replica), runs=30, steps=30)


def test_the_same_in_chromium(new_page, engineer, colleague):
    pages = {user: new_page(user) for user in (engineer, colleague)}

    def open_screen(user, scenario, pane):
        pages[user].unroute_all()
        pages[user].goto(f"/staff/scenarios/{scenario.pk}/{pane}/")
        return InChromium(pages[user])

    run(lambda: Call(list(pages), open_screen), runs=5, steps=25, phases=[Phase.generate])
