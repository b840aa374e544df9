"""Running a search: the loop, the budget, the winner, workers and checkpoints."""
