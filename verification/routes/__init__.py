"""The computations against which claims are checked. `docs/methods.md` says what each is worth."""
