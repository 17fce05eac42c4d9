"""A restore sends no mail: what was waiting in the backup may have gone out since."""

from datetime import datetime

from post_office.models import STATUS, Email

from upstation.core.backup.carrying import Restored
from upstation.core.mail import courier, outbox

HELD = "Held back by a restore, since it may have gone out already."


class Carrier:
    def __init__(self, taken_at: datetime) -> None:
        # A mail that has lost its text was sent or withdrawn.
        self.done = dict(Email.objects.filter(message="").values_list("message_id", "status"))
        self.unsent = set(outbox.unsent().values_list("message_id", flat=True))

    def apply(self, restored: Restored) -> list[str]:
        held = 0
        for email in outbox.unsent():
            if email.message_id in self.done:
                Email.objects.filter(pk=email.pk).update(status=self.done[email.message_id], message="")
            elif email.status != STATUS.failed:
                courier.give_up(email, HELD)
                held += 1
        dropped = len(self.unsent - set(Email.objects.values_list("message_id", flat=True)))
        said = {
            f"Mails that were waiting in the backup are held back, under Mail: {held:,}.": held,
            f"Mails written since the backup, and not yet sent, are dropped: {dropped:,}.": dropped,
        }
        return [sentence for sentence, count in said.items() if count]
