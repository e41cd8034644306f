"""The theorems. Nothing here is trusted except what each one states, in its `proves` line."""
