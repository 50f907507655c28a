"""Why this is the answer: the derivation, marking, the solver's replay and the sweep of C."""
