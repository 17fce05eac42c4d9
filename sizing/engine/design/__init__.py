"""What a sizing returns. `Design`, in `result`, holds the rest."""
