"""The state machine, which plays one sequence.

A sequence's seed determines all its choices and dice, so that it can be replayed alone. The next
command is drawn by weight from that seed: Hypothesis's own selection is uniform and disables rules
at random, so it would rarely reach a verdict or a consequence.
"""

import traceback
from random import Random
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.authorization.helpers import roll_back_changes
from tests.confidentiality.checks import Checker
from tests.confidentiality.game import Game, NotApplicableError, RejectedError
from tests.confidentiality.rules import RULES
from tests.confidentiality.rules.campaign import RESTORE_CAMPAIGN
from tests.confidentiality.rules.resolutions import track_joined_characters
from tests.confidentiality.seeding import seed_game

SEQUENCE_STEP_COUNT = 250
OTHER_PAGE_STEP_COUNT = 10
PUSH_STEP_COUNT = 4


class ConfidentialityMachine(RuleBasedStateMachine):
    def __init__(self, seed, report):
        super().__init__()
        self.game, self.report = Game(seed), report
        self.checker = Checker(self.game, report)
        self.step_count = 0
        report.game, report.seed = self.game, seed

    @initialize()
    def seed_campaign(self):
        seed_game(self.game, self._try_rule)
        self.game.is_seeding = False
        self.checker.check_seeded_secrets()

    @rule()
    def run_next_command(self):
        weights = {command: each.weight for command, each in RULES.items()}
        if self.game.model.is_deleted:
            weights = {RESTORE_CAMPAIGN: 1}
        while True:
            [command] = self.game.random.choices(list(weights), list(weights.values()))
            del weights[command]
            if self._try_rule(command):
                break
        self.step_count += 1
        self.report.step_count += 1

    @invariant()
    def check_confidentiality(self):
        if self.step_count % OTHER_PAGE_STEP_COUNT == 0:
            self.checker.replace_other_page()
        self.checker.check_frames()
        self.checker.check_overlay()
        if self.step_count % PUSH_STEP_COUNT == 0:
            self.checker.check_emails()
            self.checker.check_pushes()
            self.checker.check_event_streams()
        if self.game.subject:
            self.checker.check_home(self.game.subject)
            self.checker.check_excluded_viewer(self.game.subject)
            self.checker.check_api_resource(self.game.subject)
        if self.step_count % 2 == 0:
            self.checker.check_random_surface()
        if self.step_count == SEQUENCE_STEP_COUNT:
            self.checker.run_sweep()

    def _try_rule(self, command, **choices):
        """Run the rule for `command`, and return whether it sent anything."""
        self.game.begin_step(command)
        try:
            RULES[command].run(self.game, **choices)
            track_joined_characters(self.game)
        except NotApplicableError:
            return False
        except RejectedError:
            self.report.rejected_counts[command] += 1
        except Exception:
            # Reporting adds the commands that led here.
            self.report.add_failure(("Error", command, ""), traceback.format_exc(limit=-2))
        else:
            self.report.accepted_counts[command] += 1
        self.game.model.finish_step()
        self.checker.check_responses()
        self.checker.check_webhooks()
        return True


def run_sequence(seed, report):
    """Play the sequence `seed`. A failure is reported as it is, without shrinking."""
    machines = []

    def create_machine():
        machines.append(ConfidentialityMachine(seed, report))
        dice.seed(seed)
        return machines[-1]

    dice = Random()
    machine_settings = settings(
        max_examples=1,
        # The initialization counts as a step.
        stateful_step_count=SEQUENCE_STEP_COUNT + 1,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        derandomize=True,
        # The failure lists the commands, which say more than the calls to the one rule.
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    with (
        patch("rulesets.dice.throw_die", lambda sides: dice.randint(1, sides)),
        roll_back_changes(),
    ):
        run_state_machine_as_test(create_machine, settings=machine_settings)
    assert machines[-1].step_count == SEQUENCE_STEP_COUNT, f"sequence {seed} ended early"
