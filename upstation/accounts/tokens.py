"""The keys in invitations and password links."""

from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator


class PasswordKeys(PasswordResetTokenGenerator):
    """Deactivating a person spends their keys, and reactivating doesn't bring one back."""

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.email}{user.closed_at or ''}"

    def check_token(self, user: Any, token: str | None) -> bool:
        return bool(user and user.is_active) and super().check_token(user, token)
