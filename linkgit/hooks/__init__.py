"""What git runs. It is dispatched before click loads."""
