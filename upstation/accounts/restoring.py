"""A restore gives nobody back an account, a role, an address or a password that was taken from them."""

from datetime import datetime

from allauth.account.models import EmailAddress

from upstation.accounts.models import Role, User
from upstation.core.backup.carrying import Restored


class Carrier:
    def __init__(self, taken_at: datetime) -> None:
        self.people = User.objects.in_bulk()

    def apply(self, restored: Restored) -> list[str]:
        known = self.people if restored.same_site else {}
        people = [known[pk] for pk in User.objects.values_list("pk", flat=True) if pk in known]
        if restored.knows_what_followed:
            self._keep_ways_in(people)
            return ["Closed accounts stay closed, and people keep today's roles, addresses and passwords."]
        # Either side may be the later one, so each person gets the lesser of their rights.
        closed = [person.pk for person in people if not person.is_active]
        User.objects.filter(pk__in=closed).update(is_active=False)
        engineers = [person.pk for person in people if person.role == Role.ENGINEER]
        User.objects.filter(pk__in=engineers).update(role=Role.ENGINEER)
        return [f"Redo what was done after {restored.when}: close accounts, and change roles and passwords."]

    @staticmethod
    def _keep_ways_in(people: list[User]) -> None:
        for person in people:
            # Two people may have swapped addresses, which are unique at every moment.
            User.objects.filter(pk=person.pk).update(email=str(person.pk))
            EmailAddress.objects.filter(user=person).exclude(email=person.email).delete()
        User.objects.bulk_update(
            people, ["email", "password", "role", "is_active", "last_login", "closed_at"]
        )
